openapi: 3.1.0
info:
  title: Calque
  version: "1"
  description: >-
    Parse, translate, port and search with what the server was started with. Offsets count Unicode code points,
    end exclusive. A server that other machines can reach needs its token on every path but /health.
  license: {name: Apache-2.0, identifier: Apache-2.0}
security: [{}, {bearer: []}]
paths:
  /v1/parse:
    post:
      operationId: parse
      summary: Find the intent and the spans of a text
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text]
              properties:
                text: {type: string, description: "At most 100,000 bytes.", examples: [un vol pour Boston]}
                lang: {$ref: "#/components/schemas/Language"}
                nbest: {type: [integer, "null"], minimum: 1, maximum: 100, default: 1}
                now: {type: [string, "null"], format: date-time, description: The reference time of dates; by default the present.}
                expect: {type: [string, "null"], description: "The LABEL or LABEL:ROLE that the dialogue asked for."}
      responses:
        "200":
          description: The parses, the best first.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [parses]
                properties:
                  parses: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Example"}}
        default: {$ref: "#/components/responses/Error"}
  /v1/translate:
    post:
      operationId: translate
      summary: Translate texts, keeping their numbers, placeholders and markup
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [texts]
              properties:
                texts: {type: array, minItems: 1, maxItems: 1000, items: {type: string}}
                to: {$ref: "#/components/schemas/Language"}
                nbest: {type: [integer, "null"], minimum: 1, maximum: 10, default: 1}
      responses:
        "200":
          description: One translation for each text, in order.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [translations]
                properties:
                  translations:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [source, candidates]
                      properties:
                        source: {type: string}
                        candidates:
                          type: array
                          minItems: 1
                          items:
                            type: object
                            additionalProperties: false
                            required: [text, score]
                            properties:
                              text: {type: string}
                              score: {type: number, description: The log-probability for each unit of length.}
        default: {$ref: "#/components/responses/Error"}
  /v1/port:
    post:
      operationId: port
      summary: Translate annotated examples, with every span in place
      description: The examples of a request are ported together, and learn from each other. Nothing is stored.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [examples]
              properties:
                examples: {type: array, minItems: 1, maxItems: 1000, items: {$ref: "#/components/schemas/Example"}}
                to: {$ref: "#/components/schemas/Language"}
                fast: {type: [boolean, "null"], default: false}
                formality: {enum: [formal, informal, "", null], description: "By default, examples get both."}
                glossary:
                  type: [array, "null"]
                  description: Terms to obey, besides the server's.
                  items:
                    type: object
                    additionalProperties: false
                    required: [source, target]
                    properties:
                      source: {type: string, minLength: 1}
                      target: {type: string, minLength: 1}
      responses:
        "200":
          description: Each source example is either ported, to one row or more, or left out.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [examples, left_out]
                properties:
                  examples: {type: array, items: {$ref: "#/components/schemas/Example"}}
                  left_out:
                    type: array
                    items:
                      type: object
                      additionalProperties: false
                      required: [id, reason]
                      properties:
                        id: {type: string, description: "The example's id, or else its position, from 1."}
                        reason: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /v1/search:
    post:
      operationId: search
      summary: Find the documents that answer a query
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [query]
              properties:
                query: {type: string, maxLength: 4000, description: "Only words: no character has a special meaning."}
                top: {type: [integer, "null"], minimum: 1, maximum: 1000, default: 10}
                explain: {type: [boolean, "null"], default: false}
      responses:
        "200":
          description: The hits, the best first.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [query, hits]
                properties:
                  query: {type: string}
                  hits: {type: array, items: {$ref: "#/components/schemas/Hit"}}
                  note: {type: string, description: Why there is no hit.}
                  unknown: {type: array, items: {type: string}, description: The words that nothing in the index answers to.}
                  words: {type: array, items: {$ref: "#/components/schemas/Word"}, description: Only with explain.}
        default: {$ref: "#/components/responses/Error"}
  /model/parse:
    post:
      operationId: parseForRasa
      summary: Parse as Rasa's server does
      security: &rasaSecurity [{}, {bearer: []}, {rasa: []}]
      requestBody: {$ref: "#/components/requestBodies/Rasa"}
      responses: &rasaResponses
        "200": {$ref: "#/components/responses/Rasa"}
        default: {$ref: "#/components/responses/RasaError"}
  /{lang}/model/parse:
    post:
      operationId: parseLanguageForRasa
      summary: Parse one of several languages as Rasa's server does
      security: *rasaSecurity
      parameters: [{name: lang, in: path, required: true, example: fr, schema: {type: string, pattern: "^[A-Za-z0-9-]+$"}}]
      requestBody: {$ref: "#/components/requestBodies/Rasa"}
      responses: *rasaResponses
  /v1/info:
    get:
      operationId: info
      summary: Say what is served
      responses:
        "200":
          description: The languages of each job.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [version, parse, translate]
                properties:
                  version: {type: string}
                  parse: {type: array, items: {type: string}}
                  translate: {type: array, items: {type: string}, description: The targets of translate and port.}
                  search:
                    type: object
                    description: The languages of queries and of documents, if there is an index.
                    required: [from, to]
                    properties: {from: {type: string}, to: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /health:
    get:
      operationId: health
      summary: Say that the server is ready
      security: []
      responses:
        "200":
          description: Everything is loaded.
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {const: ok}}}
        default: {$ref: "#/components/responses/Error"}
  /metrics:
    get:
      operationId: metrics
      summary: Give Prometheus's metrics
      responses:
        "200":
          description: Counts and times by route, and the process's use of memory and CPU.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Error"}
  /openapi.json:
    get:
      operationId: describe
      summary: Give this description
      responses:
        "200":
          description: An OpenAPI document.
          content:
            application/json:
              schema: {type: object, required: [openapi, paths]}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    rasa: {type: apiKey, in: query, name: token}
  requestBodies:
    Rasa:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [text]
            properties:
              text: {type: string}
              token: {description: "The server's token, where Rasa's nlu endpoint sends it."}
              message_id: {description: Ignored.}
  responses:
    Error:
      description: >-
        400 for a wrong request, 401 without the token, 403 for a foreign Host or Origin, 404 for what the server
        lacks, 413 for too large a request, 503 when it is busy or out of time, and 500 for its own failure.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [error]
            properties:
              error: {type: string, description: "What is wrong, and what to do."}
    Rasa:
      description: A parse in Rasa's shape.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [text, intent, entities, intent_ranking]
            properties:
              text: {type: string}
              intent: {$ref: "#/components/schemas/RasaIntent"}
              intent_ranking: {type: array, items: {$ref: "#/components/schemas/RasaIntent"}}
              text_tokens: {type: array, items: {type: array, minItems: 2, maxItems: 2, items: {type: integer}}}
              entities:
                type: array
                items:
                  type: object
                  additionalProperties: false
                  required: [entity, start, end, value, extractor]
                  properties:
                    entity: {type: string}
                    start: {type: integer}
                    end: {type: integer}
                    value: {description: "The canonical value, or else the words as typed."}
                    role: {type: string}
                    group: {type: string}
                    confidence_entity: {type: number}
                    confidence_role: {type: number}
                    confidence_group: {type: number}
                    extractor: {type: string}
    RasaError:
      description: An error in Rasa's shape, with the statuses of the other paths.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [version, status, message, reason, details, help, code]
            properties:
              version: {type: string}
              status: {const: failure}
              message: {type: string}
              reason: {type: string}
              details: {type: object}
              help: {type: "null"}
              code: {type: integer}
  schemas:
    Language:
      type: [string, "null"]
      description: A BCP 47 tag. It may be left out if the server has only one language for the job.
      examples: [fr]
    Name:
      description: A string. Any other JSON value is kept as it is.
    Example:
      type: object
      description: A row of Calque's JSON Lines format. Other fields pass through.
      required: [text]
      properties:
        id: {$ref: "#/components/schemas/Name"}
        text: {type: string}
        intent: {$ref: "#/components/schemas/Name"}
        spans: {type: [array, "null"], items: {$ref: "#/components/schemas/Span"}}
        source: {$ref: "#/components/schemas/Name", description: The id that a ported row came from.}
        confidence: {type: number}
    Span:
      type: object
      required: [start, end, label]
      properties:
        start: {type: integer, minimum: 0}
        end: {type: integer, minimum: 1}
        label: {$ref: "#/components/schemas/Name"}
        value: {$ref: "#/components/schemas/Name", description: "What the back end gets, if not the words as typed."}
        role: {$ref: "#/components/schemas/Name"}
        group: {$ref: "#/components/schemas/Name"}
        confidence: {type: number}
        children: {type: [array, "null"], items: {$ref: "#/components/schemas/Span"}}
    Hit:
      type: object
      additionalProperties: false
      required: [id, score, snippet, highlights]
      properties:
        id: {type: string}
        title: {type: string}
        score: {type: number}
        snippet: {type: string, description: Plain text.}
        highlights:
          type: array
          description: The parts of the snippet that match.
          items: {type: object, required: [start, end], properties: {start: {type: integer}, end: {type: integer}}}
    Word:
      type: object
      description: A word or phrase of the query, with what was searched for it.
      additionalProperties: false
      required: [text, weight, translations]
      properties:
        text: {type: string}
        weight: {type: number}
        translations:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [text, terms, weight, documents, origins]
            properties:
              text: {type: string}
              terms: {type: array, items: {type: string}, description: As the index holds them.}
              weight: {type: number}
              documents: {type: integer}
              origins: {type: array, items: {type: string}}
    RasaIntent:
      type: object
      additionalProperties: false
      required: [name, confidence]
      properties:
        name: {type: [string, "null"]}
        confidence: {type: number, minimum: 0, maximum: 1}
