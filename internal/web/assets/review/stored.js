// What a tab holds and the server does not: unsaved typing, and the steps that it can undo. Both
// are kept in the tab's storage, so they outlast a failed save, a redraw and a reload.

export class Stored extends Map {
  #name;

  constructor(name) {
    super();
    for (const [key, value] of JSON.parse(sessionStorage.getItem(name) ?? "[]")) super.set(key, value);
    this.#name = name;
  }

  set(key, value) {
    super.set(key, value);
    this.#store();
  }

  delete(key) {
    super.delete(key);
    this.#store();
  }

  #store() {
    sessionStorage.setItem(this.#name, JSON.stringify([...this]));
  }
}
