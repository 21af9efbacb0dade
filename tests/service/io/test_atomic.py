import gzip
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from phrasewalk.errors import InputError
from phrasewalk.io.atomic import open_output, replace_atomically, unwind_on_termination


def test_content_is_replaced_only_when_the_block_ends(tmp_path):
    path = tmp_path / "output"
    path.write_text("old")
    with replace_atomically(path) as temporary_path:
        temporary_path.write_text("new")
        assert path.read_text() == "old"
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "new")


def test_exception_preserves_the_existing_file(tmp_path):
    path = tmp_path / "output"
    path.write_text("old")
    with pytest.raises(KeyError), open_output(str(path)):
        raise KeyError
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_unwritable_path_error_names_the_path(tmp_path):
    path = tmp_path / "absent" / "output"
    with pytest.raises(InputError, match="output: No such file"), open_output(str(path)):
        pass


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_existing_file_keeps_its_mode(tmp_path, mode):
    path = tmp_path / "output"
    path.touch()
    path.chmod(mode)
    with open_output(str(path)) as stream:
        assert stat.S_IMODE(Path(stream.name).stat().st_mode) == 0o600
    assert stat.S_IMODE(path.stat().st_mode) == mode


def test_gz_suffix_compresses_reproducibly(tmp_path):
    paths = tmp_path / "a.csv.gz", tmp_path / "b.csv.GZ"
    for path in paths:
        with open_output(str(path)) as stream:
            stream.write(b"text")
    assert gzip.decompress(paths[0].read_bytes()) == b"text"
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_sigterm_deletes_the_temporary_file(tmp_path):
    path = tmp_path / "output"
    with pytest.raises(SystemExit, match="143"), unwind_on_termination(), open_output(str(path)):
        signal.raise_signal(signal.SIGTERM)
    assert list(tmp_path.iterdir()) == []
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


@pytest.mark.parametrize(("path", "name"), [("-", "standard output"), ("/dev/full", "/dev/full")])
def test_full_device_gives_a_one_line_error(path, name):
    script = f"""
from phrasewalk.io.atomic import InputError, open_output
try:
    with open_output({path!r}) as stream:
        stream.write(b"text")
except InputError as error:
    raise SystemExit(str(error))
"""
    with Path("/dev/full").open("wb") as device:
        command = [sys.executable, "-c", script]
        result = subprocess.run(command, stdout=device, stderr=subprocess.PIPE, text=True)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1
    assert line.startswith(f"{name}: No space left on device.")
