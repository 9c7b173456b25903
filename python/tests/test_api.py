import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import calque


@pytest.fixture
def parser(nlu, tmp_path):
    with calque.train(nlu, output=tmp_path / "fr.model", lang="fr") as trained:
        yield trained


def test_the_binary_has_the_version_of_the_package():
    from importlib.metadata import version

    said = subprocess.check_output([calque.binary(), "--version"], text=True)
    assert said.split()[-1].replace("-dev", ".dev0") == version("calque")


def test_offsets_index_the_python_string(parser):
    text = "🎉 un vol\npour Londres"
    parse = parser.parse(text)
    (span,) = parse["spans"]
    assert (parse["text"], parse["intent"], span["value"]) == (text, "book", "London")
    assert text[span["start"] : span["end"]] == "Londres"


def test_batches_and_threads_keep_their_order(parser):
    batches = [[f"vol {thread} pour {n}" for n in range(3000)] + [""] for thread in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert [[p["text"] for p in parses] for parses in pool.map(parser.parse_many, batches)] == batches
    assert parser.parse_many([]) == []


def test_a_parser_works_after_a_failure(parser):
    with pytest.raises(calque.CalqueError, match="limit"):
        parser.parse_many(["salut", "mot " * 1_000_000, "bonjour"])
    assert parser.parse("bonjour")["intent"] == "greet"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_child_has_its_own_process(parser):
    if (child := os.fork()) == 0:
        try:
            answer = parser.parse("salut")["text"]
            parser.close()
            os._exit(answer != "salut")
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert parser.parse("bonjour")["text"] == "bonjour"


def test_errors_carry_the_message_and_status(nlu, tmp_path):
    with pytest.raises(calque.CalqueError, match="^-missing: no such file"):
        calque.Parser("-missing")
    with pytest.raises(calque.CalqueError, match="^unknown flag: --no-such$") as wrong:
        calque.train(nlu, output=tmp_path / "m", no_such=1)
    assert wrong.value.status == 2


@pytest.mark.skipif("CALQUE_TEST_MODEL" not in os.environ and "CI" not in os.environ, reason="set CALQUE_TEST_MODEL")
def test_port(tmp_path):
    row = {"id": "a", "text": "fly to Paris", "intent": "fly", "spans": [{"start": 7, "end": 12, "label": "city"}]}
    (tmp_path / "en.jsonl").write_text(json.dumps(row))
    output = tmp_path / "fr.jsonl"
    (summary,) = calque.port(tmp_path / "en.jsonl", to="fr", output=output, translator=os.environ["CALQUE_TEST_MODEL"])
    ported = json.loads(output.read_text().splitlines()[0])
    assert (summary["lang"], summary["ported"], summary["left_out"]) == ("fr", 1, [])
    assert ported["text"][ported["spans"][0]["start"] :].startswith("Paris")


def write_documents(folder, texts):
    folder.mkdir()
    for n, text in enumerate(texts):
        (folder / f"{n}.txt").write_text(text, encoding="utf-8")
    return folder


def test_index(tmp_path):
    pages = write_documents(tmp_path / "help", ["Change your password here.", "Lost luggage goes to the desk."])
    (tmp_path / "fr-en.tsv").write_text("bagage\tluggage\nperdu\tlost\n")
    assert calque.Index.build(pages, output=tmp_path / "index")["added"] == 2
    with calque.Index(tmp_path / "index", from_="fr", dictionary=tmp_path / "fr-en.tsv") as index:
        (hit,) = index.search("--bagages\nperdus")["hits"]
        assert [hit["snippet"][r["start"] : r["end"]] for r in hit["highlights"]][0].startswith("Lost")
        assert calque.Index.build(output=tmp_path / "index", delete=[hit["id"]])["documents"] == 1
        assert index.search("bagages")["hits"] == []


def test_mine_lexicon(tmp_path):
    english = ["The dog chews a bone in the garden.", "The ship leaves the harbour for the sea."]
    french = ["Le chien ronge un os dans le jardin.", "Le navire quitte le port pour la mer."]
    known = "bone os,garden jardin,chew ronger,harbour port,sea mer,leave quitter"
    (tmp_path / "d.tsv").write_text(known.replace(" ", "\t").replace(",", "\n"))
    source, target = write_documents(tmp_path / "en", english * 9), write_documents(tmp_path / "fr", french * 9)
    pairs = calque.mine_lexicon(
        source, target, to="fr", dictionary=tmp_path / "d.tsv", words=["dog", "ship"], top=1, method="standard"
    )
    assert [(pair["source"], pair["target"]) for pair in pairs] == [("dog", "chien"), ("ship", "navire")]
