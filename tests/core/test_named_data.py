"""The named data sets, against the published splits."""

import pytest

from protolab.data.cub import cub_attributes
from protolab.data.datasets import SPLITS, load_dataset
from protolab.data.downloads import DOWNLOADS
from protolab.data.quickdraw import CATEGORIES
from protolab.errors import InputError


def published(folder, split):
    return sorted((folder / "splits" / f"{split}.txt").read_text().splitlines())


@pytest.mark.parametrize("split", SPLITS)
def test_cub_is_split_as_by_xian_et_al(data_folder, split):
    data = load_dataset("cub", split)
    assert list(data.class_names) == published(data_folder / "cub", split)
    assert [path.parent.name for path in data.pictures] == [
        data.class_names[label] for label in data.labels
    ]


def test_each_species_gets_its_own_row_of_attributes(data_folder):
    root = data_folder / "cub" / "CUB_200_2011"
    rows = (root / "attributes" / "class_attribute_labels_continuous.txt").read_text().splitlines()
    numbers = dict(line.split()[::-1] for line in (root / "classes.txt").read_text().splitlines())
    attributes = cub_attributes("test")
    assert attributes.class_names == load_dataset("cub", "test").class_names
    assert (len(attributes.names), attributes.names[1]) == (312, "has_bill_shape::dagger")
    for name, shares in zip(attributes.class_names, attributes.shares, strict=True):
        percents = list(map(float, rows[int(numbers[name]) - 1].split()))
        assert (100 * shares).tolist() == pytest.approx(percents, abs=1e-3)


def test_miniimagenet_has_a_hundred_classes_in_three_splits(data_folder):
    names = [load_dataset("miniimagenet", split).class_names for split in SPLITS]
    assert list(map(len, names)) == [64, 16, 20]
    assert len(set().union(*names)) == 100


def test_a_download_of_quickdraw_holds_the_categories_of_the_splits(data_folder):
    splits = {split: published(data_folder / "quickdraw", split) for split in SPLITS}
    assert {split: sorted(names) for split, names in CATEGORIES.items()} == splits
    assert {part.name for part in DOWNLOADS["quickdraw"].parts} == {
        f"{name}.ndjson" for names in splits.values() for name in names
    }


def test_other_quickdraw_categories_are_not_trained_on(tmp_path, monkeypatch):
    monkeypatch.setenv("PROTOLAB_DATA", str(tmp_path))
    (tmp_path / "quickdraw").mkdir()
    for name in ("cat", "face"):
        (tmp_path / "quickdraw" / f"{name}.ndjson").write_text('{"drawing":[[[0,9],[0,9]]]}\n')
    assert load_dataset("quickdraw", "train").class_names == ("cat",)


@pytest.mark.parametrize("name", DOWNLOADS)
def test_real_data_counts_as_present(data_folder, name):
    assert DOWNLOADS[name].is_present()


@pytest.mark.parametrize("name", [*DOWNLOADS, "miniimagenet"])
def test_missing_data_says_how_to_get_it(tmp_path, monkeypatch, name):
    monkeypatch.setenv("PROTOLAB_DATA", str(tmp_path))
    advice = f"protolab download {name}.*https://" if name in DOWNLOADS else "train, val and test"
    with pytest.raises(InputError, match=advice) as error:
        load_dataset(name, "test")
    assert str(tmp_path / name) in str(error.value)
