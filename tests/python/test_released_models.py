"""What the first release saved or pickled predicts as it did."""

import json
import pickle
import tarfile
from pathlib import Path

import pytest
from released_models import ARCHIVE, checkpointed, results_of, samples
from results import leaves

import spare

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")

with tarfile.open(ARCHIVE) as archive:
    FILES = {member.name: archive.extractfile(member).read() for member in archive}


def loaded(name, folder, **options):
    (folder / name).write_bytes(FILES[name])
    return spare.load(folder / name, **options)


@pytest.mark.parametrize("case", [name[:-5] for name in FILES if name.endswith(".json")])
def test_a_released_model_gives_its_results(case, tmp_path):
    models = [loaded(f"{case}.pickle", tmp_path, allow_pickle=True)]
    if f"{case}.spare" in FILES:
        spare.save(loaded(f"{case}.spare", tmp_path), tmp_path / "again")
        models.append(spare.load(tmp_path / "again"))
    else:
        models.append(pickle.loads(pickle.dumps(models[0])))
    expected = json.loads(FILES[f"{case}.json"])
    for model in models:
        assert model.note == "kept"
        for method, actual in results_of(model, case.rpartition(".")[2], expected).items():
            assert leaves(actual) == pytest.approx(leaves(expected[method]), abs=1e-9), method


def test_a_released_pickle_is_opened_only_on_request(tmp_path):
    with pytest.raises(ValueError, match="allow_pickle=True"):
        loaded("KnnClass.strings.pickle", tmp_path)
    with pytest.raises(ValueError, match="allow_pickle=True"):
        pickle.loads(FILES["Kmeans.vectors.pickle"])


def test_a_released_pickle_keeps_its_metadata_requests(tmp_path):
    spare.save(loaded("routed.vectors.pickle", tmp_path, allow_pickle=True), tmp_path / "again")
    routing = spare.load(tmp_path / "again").get_metadata_routing()
    assert routing.score.requests == {"sample_weight": True}


def test_released_unfinished_work_is_refused_and_left_whole(cli, tmp_path):
    """The first release identified its jobs in another way, and some of its values differ."""
    words = tmp_path / "words.txt"
    words.write_text("\n".join(samples("strings")), "utf-8")
    for name in "matrix.npy.partial", "matrix.npy.progress", "checkpoint":
        (tmp_path / name).write_bytes(FILES[name])
    command = "pairwise", words, "--out", tmp_path / "matrix.npy"
    assert "is unfinished" in cli(*command, fails=True)
    assert "another version" in cli(*command, "--resume", fails=True)
    with pytest.raises(ValueError, match="by this version"):
        checkpointed(tmp_path)
    kept = {file.name: file.read_bytes() for file in tmp_path.iterdir() if file != words}
    assert kept == {name: FILES[name] for name in kept}
    assert len(kept) == 3


def test_a_model_that_the_first_release_dumped_with_joblib_opens():
    path = Path(__file__).with_name("saved_models") / "released.joblib"
    model = spare.load(path, allow_pickle=True)  # KnnClass(k=1) on 0, 10 and 20
    assert model.predict([[1], [19], [11]]).tolist() == ["low", "high", "middle"]
