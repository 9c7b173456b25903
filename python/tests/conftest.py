import pytest

NLU = """version: "3.1"
nlu:
- intent: book
  examples: |
    - un vol pour [Londres]{"entity": "city", "role": "to", "value": "London"}
    - un vol pour [Paris]{"entity": "city", "role": "to"} demain
    - je pars de [Lyon]{"entity": "city", "role": "from"}
    - réserve un vol de [Paris]{"entity": "city", "role": "from"} à [Lyon]{"entity": "city", "role": "to"}
- intent: greet
  examples: |
    - bonjour
    - salut
    - bonsoir à vous
"""


@pytest.fixture
def nlu(tmp_path):
    path = tmp_path / "nlu.yml"
    path.write_text(NLU, encoding="utf-8")
    return path
