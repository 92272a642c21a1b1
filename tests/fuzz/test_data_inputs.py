"""The data that guided models take as their input."""

import gzip
import pickle
import struct

import numpy as np
import pytest

from pytest_craft.errors import UsageError
from pytest_craft.sources.fuzz.guided.data import load_data
from pytest_craft.sources.fuzz.guided.series import read_series

PIXELS = np.random.default_rng(0).integers(0, 256, (5, 3, 32, 32), np.uint8)
DIGITS = PIXELS[:, 0, :28, :28]
IDX = b"\0\0\x08\x03" + struct.pack(">3I", *DIGITS.shape) + DIGITS.tobytes()
CIFAR = b"".join(b"\x07" + each.tobytes() for each in PIXELS)


def samples(path):
    return load_data(str(path)).samples


def test_random_inputs_are_new_each_time_and_a_sine_wave_is_cut_into_windows():
    data, rng = load_data(""), np.random.default_rng(0)
    shape = data.shape(rng)
    assert (data.draw(shape, rng) != data.draw(shape, rng)).all()
    window = load_data("Sine").samples[0, 0]
    assert window[0] == pytest.approx((np.sin(np.arange(24) / 8) + 1) / 2, abs=1e-3)
    assert (window[1, :-1] == window[0, 1:]).all()


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("t10k-images-idx3-ubyte", IDX, DIGITS[:, None]),
        ("train-images.idx3-ubyte.gz", gzip.compress(IDX), DIGITS[:, None]),
        ("test_batch.bin", CIFAR, PIXELS),
    ],
    ids=["idx", "gzip", "cifar"],
)
def test_published_data_sets_are_read_as_files_and_from_their_folders(write, name, content, expected):
    path = write(content, name)
    write(b"\0\0\x08\x01\0\0\0\x01\x05", "a-labels-idx1-ubyte")
    assert samples(path) == pytest.approx(expected / 255)
    assert load_data(str(path.parent)).digest == load_data(str(path)).digest


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (PIXELS, PIXELS / 255),
        (PIXELS.transpose(0, 2, 3, 1), PIXELS / 255),
        (np.asfortranarray(DIGITS.astype(">f8")), DIGITS[:, None]),
        (DIGITS.reshape(5, -1), DIGITS[:, None] / 255),
        (np.arange(70.0).reshape(1, 70), np.arange(3.0, 67).reshape(1, 1, 1, 64)),
        (np.arange(5), np.array([[[[0, 1, 2], [1, 2, 3], [2, 3, 4]]]]) / 4),
    ],
    ids=["nchw", "nhwc", "big-endian", "flattened", "cut", "series"],
)
def test_arrays_become_nchw(tmp_path, array, expected):
    np.save(tmp_path / "a.npy", array)
    assert samples(tmp_path / "a.npy") == pytest.approx(expected)


def test_an_archive_gives_its_images_or_the_named_array(tmp_path):
    np.savez_compressed(path := tmp_path / "a.npz", labels=np.arange(9), x_test=DIGITS)
    assert samples(path).shape == (5, 1, 28, 28)
    assert samples(f"{path}:labels").shape == (1, 1, 5, 5)
    with pytest.raises(UsageError, match='Did you mean "x_test"'):
        samples(f"{path}:xtest")


def test_a_folder_of_images_of_any_size_and_mode(tmp_path):
    image = pytest.importorskip("PIL.Image")
    (tmp_path / "cats").mkdir()
    image.new("RGBA", (90, 50), (255, 0, 51, 255)).save(tmp_path / "a.PNG")
    image.fromarray(np.full((9, 9), 51 << 8, np.uint16)).save(tmp_path / "cats" / "b.png")
    (tmp_path / "._a.png").write_bytes(b"a resource fork")
    assert samples(tmp_path).mean(axis=(2, 3)) == pytest.approx(np.array([[1, 0, 0.2], [0.2] * 3]), abs=1e-5)
    (tmp_path / "c.jpg").write_bytes(b"cut")
    with pytest.raises(UsageError, match=r"c\.jpg is not a readable image"):
        samples(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "1000.5\n2\n-3\n",
        "Date,Open,Close,Volume\r\n2020-01-01,7,1000.5,9\r\n2020-01-02,7,null,9\r\n2020-01-03,7,2,9\r\n2020-01-04,7,-3,9",
        "Prices, 2020\n\nDatum;Kurs;Notiz\n01.02.2020;1.000,5;a\n02.02.2020;2;b\n;;\n03.02.2020;-3;c\n",
        'day,price\n1,"$1,000.50"\n2,$2.00\n3,(3.00)\n',
        "# a comment\nday\tprice\n1\t1.0005e3\n2\t2\n3\t-3\nTotal\t999.5\n",
        "Close,Volume\nUSD,shares\n1000.5,1\n2,1\n-3,1\n",
    ],
    ids=["bare", "prices", "german", "accounting", "tabs", "units"],
)
def test_series_as_people_save_them(text):
    assert read_series(text)[0] == [1000.5, 2, -3]


def test_a_series_is_scaled_and_its_column_can_be_named(write):
    path = write("a,b\n1,9\n2,7\n3,5\n4,3\n5,1\n".encode("utf-16"), "s.csv")
    assert samples(path)[0, 0, 0].tolist() == [1, 0.75, 0.5]
    assert samples(f"{path}:A")[0, 0, 0].tolist() == [0, 0.25, 0.5]
    assert 'column "b"' in load_data(str(path)).description


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("s.csv", b"", "no column of numbers"),
        ("s.csv", b"x\n1\n2\n", "at least 5 values"),
        ("s.csv", b"x\n1\n2\nthree\n4\n5\n6\n", 'line 4: "three"'),
        ("s.csv", b"d;x\n1;999\n2;1,234\n", "line 3: the comma"),
        ("a.npy", pickle.dumps([1]), "not a NumPy file"),
        ("a.npz", b"PK\x03\x04 cut", "zip"),
        ("images", IDX[:100], "cut short"),
        ("images.gz", gzip.compress(IDX)[:100], "ended before"),
        ("labels", b"\0\0\x08\x01\0\0\0\x01\x05", "holds labels"),
        ("data_batch_1", pickle.dumps({}), "pickles are never read"),
        ("test_batch.bin", CIFAR[:-1], "records of 3,073 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(write, name, content, cause):
    with pytest.raises(UsageError, match=cause):
        samples(write(content, name))


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([{}]), "objects"),
        (np.array(["a"]), "not real numbers"),
        (np.zeros((0, 3)), "none of them empty"),
        (np.array([[np.nan, 1e300, 1]]), "2 of its values"),
    ],
)
def test_a_bad_array_is_refused_with_its_cause(tmp_path, array, cause):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(UsageError, match=cause):
        samples(tmp_path / "a.npy")


def test_a_data_sets_name_is_not_downloaded():
    with pytest.raises(UsageError, match="Nothing is downloaded"):
        load_data("mnist")
