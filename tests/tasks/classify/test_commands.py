import csv
import io
import json
from pathlib import Path

import pytest

import poem
from poem.learn import model_file
from poem.support.files import exclusive
from poem.tasks.classify.demo import demo_rows

QUICK = ("--ir", "source", "--epochs", 2)


def table(rows, name="t.csv"):
    with Path(name).open("w", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return name


def sized_rows():
    return [row | {"size": index} for index, row in enumerate(demo_rows(9))]


def test_from_the_demo_set_to_predictions_on_new_files(cli, trained):
    assert cli("data", "demo", "-o", "demo").status == 0
    lines = cli("predict", trained, "demo/new", "--format", "json").lines
    assert [line["prediction"] for line in lines] == [Path(line["path"]).stem[:-2] for line in lines]
    assert [sum(line["probabilities"].values()) for line in lines] == pytest.approx([1] * 6)
    assert cli("predict", trained, "demo/new/safe-1.c").out.split()[:5] == [
        *("path", "prediction", "probability", "demo/new/safe-1.c", "safe")
    ]


def test_train_with_other_column_names_then_predict_embed_and_info(cli):
    name = table(
        [{"Name": row["id"], "Src": row["code"], "Kind": row["label"], "N": row["size"]} for row in sized_rows()]
    )
    assert cli("train", name, "-o", "out/m", "--code", "src", "--label", "kind", "--aux", "n", *QUICK).status == 0
    lines = cli("predict", "out/m", name, "--code", "src", "--id", "name", "--format", "json").lines
    assert [(line["row"], line["id"]) for line in lines] == [(index + 1, f"f{index}") for index in range(9)]
    Path("a.c").write_text(demo_rows(9)[4]["code"])
    (single,) = cli("predict", "out/m", "a.c", "--aux", "n=4", "--format", "json").lines
    assert single["probabilities"] == pytest.approx(lines[4]["probabilities"], abs=1e-5)
    assert len(cli("embed", "out/m", "a.c").lines[0]["embedding"]) == 100
    assert "classes: double-free, safe, use-after-free\naux: n\n" in cli("info", "out/m").out
    assert cli("predict", "out/m", "a.c").is_refusal("--aux n=VALUE")
    assert cli("predict", "out/m", "a.c", "--aux", "n=big").is_refusal("'big', not a number")
    assert cli("predict", "out/m", "a.c", "--aux", "m=1").is_refusal("no auxiliary input m")


def test_a_table_of_paths_is_read_from_its_own_folder_and_bad_rows_do_not_end_the_run(cli):
    Path("set").mkdir()
    rows = [{"path": f"{row['id']}.c", "label": row["label"]} for row in demo_rows(9)]
    for row in demo_rows(9)[1:]:
        Path("set", f"{row['id']}.c").write_text("" if row["id"] == "f5" else row["code"])
    result = cli("train", table(rows, "set/t.csv"), "-o", "m", *QUICK)
    assert result.status == 0
    assert "set/t.csv, row 1: set/f0.c: No such file" in result.err
    assert "set/t.csv, row 6: set/f5.c: there is no code" in result.err
    assert poem.info("m")["training"]["skipped_rows"] == 2
    result = cli("predict", "m", "set/t.csv", "--format", "json")
    assert (result.status, [line["row"] for line in result.lines]) == (2, [2, 3, 4, 5, 7, 8, 9])


def test_one_prediction_for_each_function(cli, trained):
    Path("a.c").write_text("".join(row["code"] for row in demo_rows(2, seed=1)))
    lines = cli("predict", trained, "a.c", "--per", "function", "--format", "json").lines
    assert [Path("a.c").read_text().splitlines()[line["line"] - 1] for line in lines] == [
        f"int {line['function']}(int n, int mode) {{" for line in lines
    ]
    assert len(lines) == 2


@pytest.mark.parametrize("output", ["a.c", "t.csv", "out.parquet"])
def test_an_output_that_would_mislead_or_destroy_is_refused(cli, trained, output):
    Path("a.c").write_text("int a;")
    assert cli("predict", trained, table([{"path": "a.c"}]), "-o", output).is_refusal(output)
    with pytest.raises(poem.PoemError, match="input too"):
        poem.train("t.csv", "t.csv")
    assert (Path("a.c").read_text(), Path("t.csv").read_text()) == ("int a;", "path\na.c\n")


def test_users_text_stays_text(cli, trained):
    ids = ["=1+1", "-5", "a\x1b[2Jb"]
    name = table([row | {"id": text} for row, text in zip(demo_rows(3), ids, strict=True)])
    rows = list(csv.DictReader(io.StringIO(cli("predict", trained, name, "--format", "csv").out)))
    assert [row["id"] for row in rows] == ["'=1+1", *ids[1:]]
    assert list(rows[0]) == ["row", "id", "prediction", "p_double-free", "p_safe", "p_use-after-free"]
    assert "a\\x1b[2Jb" in cli("predict", trained, name).out


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        ({}, ("--label", "target"), ("no column 'target'", "'label'")),
        ({"size": "big"}, ("--aux", "size"), ("row 4", "size is 'big'")),
        ({"label": " "}, (), ("row 4", "label is empty")),
        ({"code": "public int f() { return 1; }"}, (), ("row 4", "--language")),
        ({}, ("--preset", "best"), ("unknown preset",)),
        ({}, ("--epochs", 0), ("at least 1",)),
        ({}, ("--device", "cuda:99"), ("no device cuda:99",)),
        ({}, ("--init", "t.csv"), ("not a poem model",)),
        ({}, ("missing.csv",), ("missing.csv: No such file",)),
    ],
)
def test_bad_training_input(cli, change, options, words):
    rows = sized_rows()
    rows[3] |= change
    assert cli("train", table(rows), "-o", "m", *options).is_refusal(*words)
    assert not Path("m").exists()


def test_one_class_and_no_rows(cli):
    assert cli("train", table(demo_rows(9)[::3]), "-o", "m").is_refusal("every row has the label 'safe'")
    Path("t.csv").write_text("code,label\n")
    assert cli("train", "t.csv", "-o", "m").is_refusal("t.csv", "no rows")


def test_a_damaged_or_newer_model(cli, trained):
    content = trained.read_bytes()
    flipped = content[:-9] + bytes([content[-9] ^ 1]) + content[-8:]
    for damaged in (b"", content[:5], content[:2000], content[:-1], flipped, content.replace(b"safe", b"sage")):
        Path("m").write_bytes(damaged)
        assert cli("info", "m").is_refusal("m: ", "truncated or damaged")
    model_file.write_tensors("m", {}, {"format": 99})
    assert cli("predict", "m", "a.c").is_refusal("format 99 is newer")
    assert json.loads(cli("info", trained, "--format", "json").out)["format"] == model_file.FORMAT_VERSION


@pytest.mark.parametrize("command", ["train", "search", "train-scanner"])
def test_a_second_run_on_one_output_is_refused(cli, tmp_path, command):
    (tmp_path / "table.csv").write_text("code,label\n")
    with exclusive(tmp_path / "model.poem"):
        assert cli(command, "table.csv", "-o", "model.poem").is_refusal("another run is writing model.poem")
