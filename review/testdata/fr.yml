version: "3.1"
nlu:
- intent: fly
  examples: |
    - je pars de [Boston](city)
    - je pars d'[Orleans](city)
    - je pars de [Londinium]{"entity": "city", "value": "London"}
- intent: weather
  examples: |
    - météo à [Londinium]{"entity": "city", "value": "London"}
- intent: cancel
  examples: |
    - annule mon périple
    - annule la réservation
