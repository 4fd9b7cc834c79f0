"""Molecules from RDKit, SMILES and files."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

import spare

ACIDS = ["C" * n + "(=O)O" for n in range(1, 9)]
AMINES = ["C" * n + "N" for n in range(1, 9)]
SMILES, CLASSES = ACIDS + AMINES, ["acid"] * 8 + ["amine"] * 8
MIRRORED = ["C[C@H](N)C(=O)O", "C[C@@H](N)C(=O)O", "C/C=C/C", r"C/C=C\C"]


def molecules(smiles=SMILES):
    return [Chem.MolFromSmiles(text) for text in smiles]


def write_file(path, smiles=SMILES, classes=CLASSES):
    if path.suffix == ".csv":
        frame = pd.DataFrame({"mol_id": range(len(smiles)), "SMILES": smiles, "label": classes})
        frame.assign(mass=1.5).to_csv(path)
        return path
    with (Chem.SDWriter if path.suffix == ".sdf" else Chem.SmilesWriter)(str(path)) as writer:
        writer.SetProps(["label"])
        for i, (molecule, name) in enumerate(zip(molecules(smiles), classes, strict=True)):
            molecule.SetProp("_Name", str(i))
            molecule.SetProp("label", name)
            writer.write(molecule)
    return path


def distances(X, Y=None):
    return spare.WeisfeilerLehman().pairwise(X, Y)


@pytest.mark.parametrize("stereo", [False, True])
@pytest.mark.parametrize("suffix", ["csv", "smi", "sdf"])
def test_files_give_the_molecules_that_rdkit_wrote(tmp_path, suffix, stereo):
    smiles = [*MIRRORED, "c1ccncc1", "[13CH3][O-].[Na+]"]
    X, y = spare.read(write_file(tmp_path / f"m.{suffix}", smiles, list("abcdef")), stereo=stereo)
    expected = spare.from_rdkit(molecules(smiles), stereo=stereo)
    assert y.tolist() == list("abcdef")
    assert np.array_equal(distances(X, expected), distances(expected))


def test_isotopes_count_and_stereo_does_on_request():
    assert distances(molecules(["[13CH4]"]), molecules(["C"]))[0, 0] > 0
    flat, shaped = (distances(spare.from_rdkit(MIRRORED, stereo=s)) for s in (False, True))
    assert flat[0, 1] == flat[2, 3] == 0 < min(shaped[0, 1], shaped[2, 3])
    respelled = spare.from_rdkit(
        ["C[C@H](N)C(=O)O", "N[C@H](C)C(=O)O", "N[C@@H](C)C(=O)O"], stereo=True
    )
    canonical = [
        Chem.CanonSmiles(s) for s in ("C[C@H](N)C(=O)O", "N[C@H](C)C(=O)O", "N[C@@H](C)C(=O)O")
    ]
    assert (distances(respelled)[0] == 0).tolist() == [s == canonical[0] for s in canonical]


@pytest.mark.parametrize("learner", [spare.KnnClass, spare.SvmClass])
def test_a_model_of_molecules_predicts_from_smiles(tmp_path, learner):
    spare.save(learner().fit(molecules(), CLASSES), tmp_path / "model")
    model, new = spare.load(tmp_path / "model"), ["CC(C)CC(=O)O", "CC(C)CCN"]
    for given in new, molecules(new), np.array(new), pd.DataFrame({"n": [1, 2], "smiles": new}):
        assert model.predict(given).tolist() == ["acid", "amine"]
    with pytest.raises(ValueError, match="Sample 1: 'C1CC' is not valid SMILES"):
        model.predict(["C", "C1CC"])


def test_a_model_remembers_that_it_saw_stereo():
    X = spare.from_rdkit(MIRRORED, stereo=True)
    model = spare.KnnClass(spare.WeisfeilerLehman(), k=1).fit(X, list("abcd"))
    assert model.predict(MIRRORED).tolist() == list("abcd")
    with pytest.raises(ValueError, match="stereo=True"):
        model.predict(spare.from_rdkit(MIRRORED))


def test_the_commands_take_molecules(cli, tmp_path):
    table, model = write_file(tmp_path / "m.csv"), tmp_path / "model"
    cli("classify", "--train", table, "--measure", "wl", "--stereo", "--save", model)
    (tmp_path / "new.smi").write_text("# new\nCC(C)CC(=O)O isovaleric acid\n\nCC(C)CCN\n")
    assert cli("predict", model, tmp_path / "new.smi")["predictions"] == [
        {"sample": "isovaleric acid", "prediction": "acid"},
        {"sample": "CC(C)CCN", "prediction": "amine"},
    ]
    assert cli("predict", model, write_file(tmp_path / "m.sdf"))["accuracy"] == 1
    assert cli("match", table, table, "--index", 0, 0)["cost"] == 0


def test_a_folder_of_mol_files(tmp_path):
    for i, molecule in enumerate(molecules(["CO", "CCN"])):
        (tmp_path / f"c{i}").mkdir()
        Chem.MolToMolFile(molecule, tmp_path / f"c{i}" / "m.mol")
    X, y = spare.read(tmp_path, positions=True)
    assert (X[1].vertex_attrs["pos"].shape, y.tolist()) == ((3, 3), ["c0", "c1"])


GOOD, BAD = (Chem.MolToMolBlock(Chem.MolFromSmiles(s, sanitize=False)) for s in ("O", "F(C)C"))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.csv", "smiles,label\nC,a\n\nC(,b\n", r"line 4: 'C\(' is not valid SMILES"),
        ("m.csv", "smiles,label\nCC O,a\n", "line 2: 'CC O' is not valid"),
        ("m.csv", "smiles,label\n,a\n", "line 2: the SMILES is missing"),
        ("m.smi", "C one\nC(C)(C)(C)(C)C two\n", "line 2: .*valence"),
        ("m.sdf", f"{GOOD}$$$$\n{BAD}$$$$\n", "line 8: .*valence"),
        ("m.sdf", GOOD + GOOD, r"line 1: .*\$\$\$\$ missing"),
        ("m.sdf", f"{GOOD}> <class>\na\n\n$$$$\n{GOOD}", "line 11: .* no value for 'class'"),
    ],
)
def test_a_molecule_that_does_not_parse_is_named_by_its_line(tmp_path, capfd, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=f"{name}, {message}"):
        spare.read(tmp_path / name)
    assert not capfd.readouterr().err


def test_without_rdkit_a_command_names_the_extra(tmp_path):
    (tmp_path / "m.smi").write_text("C\n")
    script = "import sys; sys.modules['rdkit'] = None; import spare.cli; sys.exit(spare.cli.main())"
    command = [sys.executable, "-c", script, "info", tmp_path / "m.smi"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "spare-ml[molecules]" in done.stderr) == (2, True)
