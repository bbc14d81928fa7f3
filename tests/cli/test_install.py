"""An installed copy, moved away from where it was put, and the translations."""
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import cli, listing, photo, read, tool

BUILD = Path(os.environ["RELIEVO_CLI"]).parents[2]


def test_an_installed_copy_needs_no_checkout(dinov2: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    tool(f"meson install -C '{BUILD}' --no-rebuild --quiet --destdir '{Path('root').resolve()}'")
    (program,) = Path("root").resolve().glob("**/bin/relievo-cli")
    prefix = program.parents[1]
    expected = {"bin/relievo", "share/applications/org.relievo.Relievo.desktop", "share/man/man1/relievo-cli.1",
                "share/relievo/lessons/3-height.lesson", "share/locale/zh_CN/LC_MESSAGES/relievo.mo", "share/doc/relievo/manual.html"}
    assert expected <= set(listing(str(prefix)))
    assert str(BUILD.parent / ".deps") not in subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
    photo()
    cli("depth photo.png -o built.png --method network --set features.patches=48")
    monkeypatch.setenv("RELIEVO_CLI", str(program))
    cli("depth photo.png -o installed.png --method network --set features.patches=48")
    assert np.array_equal(read("built.png"), read("installed.png"))
    # It restores what has been compiled. Weights behind a link could not be compiled without room for a copy.
    weights = Path("models/dinov2-small/model.safetensors")
    weights.parent.mkdir(parents=True)
    weights.symlink_to(dinov2 / weights.name)
    cli("depth photo.png -o restored.png --method network --set features.patches=50", RELIEVO_MODELS="models", TMPDIR="/dev/null/none")

    complete = f"source {prefix}/share/bash-completion/completions/relievo-cli; COMP_WORDS=(x convert); COMP_CWORD=$1; _relievo_cli {program} \"$2\" \"$3\"; echo ${{COMPREPLY[*]}}"
    for words, offered in ((["1", "con", ""], "convert"), (["3", "half", "--format"], "half-sbs half-tb"), (["2", "--over", ""], "--overwrite")):
        assert subprocess.run(["bash", "-c", complete, "bash", *words], capture_output=True, text=True).stdout.strip() == offered


def test_numbers_mean_the_same_in_german() -> None:
    os.mkdir("locales")
    tool("localedef -i de_DE -f UTF-8 locales/de_DE.UTF-8")
    german = {"LOCPATH": str(Path("locales").resolve()), "LC_ALL": "de_DE.UTF-8", "LANGUAGE": ""}
    photo()
    settings = "--method cues --set stereo.parallax=7.5 --set 'depth.curve=0,0.1 1,0.9' --set 'brush.strokes=set 0.25 5 0 0.5,0.5'"
    cli(f"project photo.png -o plain.relievo {settings}")
    cli(f"project photo.png -o german.relievo {settings}", **german)
    assert Path("german.relievo").read_text() == Path("plain.relievo").read_text()
    cli("convert plain.relievo -o plain.png")
    cli("convert plain.relievo -o german.png", **german)
    assert np.array_equal(read("plain.png"), read("german.png"))
    assert "Dezimalpunkt" in cli("depth photo.png -o out.png --set stereo.parallax=7,5", status=2, **german).stderr
    assert "文件" in cli("depth photo.png -o plain.png", status=1, **german | {"LANGUAGE": "zh_CN"}).stderr
