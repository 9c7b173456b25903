# A small airline assistant, which `calque demo` ports to French.
version: "3.1"
nlu:
- intent: book_flight
  examples: |
    - I would like a flight from [Boston]{"entity": "city", "role": "origin"} to [Denver]{"entity": "city", "role": "destination"} on [Monday](day)
    - I would like a flight from [Chicago]{"entity": "city", "role": "origin"} to [Paris]{"entity": "city", "role": "destination"} on [Friday](day)
    - I would like a flight from [London]{"entity": "city", "role": "origin"} to [Rome]{"entity": "city", "role": "destination"} [tomorrow](day)
    - I want to go from [Montreal]{"entity": "city", "role": "origin"} to [Boston]{"entity": "city", "role": "destination"}
    - I want to go from [Madrid]{"entity": "city", "role": "origin"} to [Berlin]{"entity": "city", "role": "destination"}
    - I want to go from [Toronto]{"entity": "city", "role": "origin"} to [Lisbon]{"entity": "city", "role": "destination"}
    - book a flight to [London]{"entity": "city", "role": "destination"}
    - book a flight to [Madrid]{"entity": "city", "role": "destination"} on [Sunday](day)
    - book [two](passengers) tickets for [Rome]{"entity": "city", "role": "destination"} in [business class](cabin)
    - book [three](passengers) tickets for [Toronto]{"entity": "city", "role": "destination"} in [economy class](cabin)
    - I need [one](passengers) ticket to [Berlin]{"entity": "city", "role": "destination"} in [first class](cabin)
    - I need [four](passengers) tickets to [Chicago]{"entity": "city", "role": "destination"}
    - are there flights from [Paris]{"entity": "city", "role": "origin"} to [Montreal]{"entity": "city", "role": "destination"} [today](day)?
    - show me the flights to [Denver]{"entity": "city", "role": "destination"} on [Saturday](day)
    - I am leaving from [Lisbon]{"entity": "city", "role": "origin"} on [Tuesday](day)
    - I want to travel in [business class](cabin), please
    - book [two](passengers) seats in [first class](cabin), please
    - find me a flight in [economy class](cabin) for [Thursday](day)
- intent: flight_status
  examples: |
    - is flight [AC871](flight) on time?
    - is flight [BA2490](flight) delayed?
    - when does flight [LH440](flight) arrive?
    - what is the status of my flight?
    - when does the plane from [Berlin]{"entity": "city", "role": "origin"} arrive?
    - is my flight late?
- intent: choose_seat
  examples: |
    - I would like a seat near the [window](seat)
    - can I have a seat near the [window](seat)?
    - can I have a seat near the [exit](seat)?
    - give me a seat at the [front](seat) of the plane
    - I want to change my seat
    - I want to choose a seat
- intent: cancel_booking
  examples: |
    - cancel my reservation
    - please cancel my flight to [Paris]{"entity": "city", "role": "destination"}
    - I want to cancel my ticket
    - can you cancel my trip on [Wednesday](day)?
    - I would like a refund for my ticket
- intent: baggage
  examples: |
    - my suitcase is lost
    - my luggage has not arrived
    - where is my suitcase?
    - how many bags can I bring?
    - I want to add a suitcase
- intent: greet
  examples: |
    - hello
    - good morning
    - good evening
- intent: thank
  examples: |
    - thank you
    - thank you very much
    - that is perfect, thanks
- synonym: economy class
  examples: |
    - tourist class
- lookup: city
  examples: |
    - Amsterdam
    - Athens
    - Geneva
    - Vienna
- regex: flight
  examples: |
    - [A-Z]{2}\d{2,4}
