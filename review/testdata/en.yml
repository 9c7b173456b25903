version: "3.1"
nlu:
- intent: fly
  examples: |
    - fly from [Boston](city)
    - fly from [Orleans](city)
    - fly from [London](city)
- intent: weather
  examples: |
    - weather in [London](city)
- intent: cancel
  examples: |
    - cancel my trip
    - cancel the booking
