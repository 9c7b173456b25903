/** A failed request. Its status is 0 if no whole answer came, when the server may or may not have acted. */
export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const PATIENCE = 5 * 60_000;

/** Returns the body of a successful answer, read as "json" or "blob". */
export async function request(path, options = {}, kind = "json") {
  let response, body;
  try {
    response = await fetch(path, { signal: AbortSignal.timeout(PATIENCE), ...options });
    body = await response[response.ok ? kind : "json"]();
  } catch {
    throw new Failure(0, "the server did not answer; check that calque is still running");
  }
  if (!response.ok) throw new Failure(response.status, body.error);
  return body;
}

export const post = (path, body = {}) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
