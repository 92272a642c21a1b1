"""Workers that cannot see the project: behind a proxy, and over an sshd on loopback that hides it with a mount."""

import getpass
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest

from pytest_craft.report.folder import read_report

ENTRY = "target: bad, versions: ==1.2.*, when: x > 100, example: {x: {dtype: float32, values: [500]}}"
KNOWN = f"""\
format: 1
findings:
  - {{operator: filed, reason: Signs., {ENTRY}}}
  - {{operator: fine, reason: Gone., {ENTRY}}}
"""
SETTINGS = """
[tool.pytest-craft]
known = "filed"
memory = "1.5G"
[tool.pytest-craft.targets.next]
framework = "bad"
"""
# Each worker gets empty folders in place of the project and of the temporary files.
HIDING = """\
#!/bin/sh
export PYTHONPATH={path}
exec unshare --user --map-root-user --mount sh -c '
  mount -t tmpfs none {project} && mount -t tmpfs none {scratch} && TMPDIR={scratch} exec {python} "$@"' python "$@"
"""


def check(pytester, toys, *workers):
    options = toys("from fake import wrong_value", fine="fake.negate", filed="fake.wrong_value", new="mine.wrong_value")
    with (pytester.path / "toy.yaml").open("a") as file:
        file.write("\n  broken: {bad: fake.negate(y)}\n")
    pytester.makepyprojecttoml(SETTINGS)
    (pytester.mkdir("filed") / "known.yaml").write_text(KNOWN)
    options = [each for each in options if each not in ("--craft-known=off", "--craft-pair=good:bad")]
    result = pytester.runpytest_subprocess(*options, "--craft-pair=good:next", "-d", *workers)
    result.assert_outcomes(passed=1, xfailed=1, failed=1, errors=1)
    assert (
        '  rerun    pytest "craft::toy::new[good-next]" --craft-mappings=toy.yaml --craft-phases=examples'
        in result.outlines
    )
    report = read_report(pytester.path / "out")
    assert report.results["craft::toy::broken"].message.startswith(f"{pytester.path / 'toy.yaml'}:14: ")
    assert report.results["craft::toy::fine[good-next]"].stale == [
        f"{pytester.path}/filed/known.yaml:4: fine on next: Gone."
    ]
    (new,) = (each for each in report.findings if not each.known)
    assert f"  script   {pytester.path / 'out' / new.repro}" in result.outlines
    assert b"expected [-" in subprocess.run([sys.executable, f"out/{new.repro}"], capture_output=True).stdout


def test_a_worker_elsewhere_is_sent_the_settings_and_the_files(pytester, toys, tmp_path):
    check(pytester, toys, "--px=id=proxy//popen", f"--tx=popen//via=proxy//chdir={tmp_path}")


@pytest.fixture
def ssh(tmp_path):
    """The arguments of `ssh` that reach a new sshd, which takes one new key and listens on loopback alone."""
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    assert sshd, "install Debian's openssh-server"
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = [f"ListenAddress 127.0.0.1:{port}", f"HostKey {tmp_path}/host", f"AuthorizedKeysFile {tmp_path}/user.pub"]
    server += ["PasswordAuthentication no", "KbdInteractiveAuthentication no", "StrictModes no", "PidFile none"]
    client = ["HostName 127.0.0.1", f"Port {port}", f"User {getpass.getuser()}", f"IdentityFile {tmp_path}/user"]
    client += ["IdentitiesOnly yes", "IdentityAgent none", "BatchMode yes", f"UserKnownHostsFile {tmp_path}/hosts"]
    (tmp_path / "hosts").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    (tmp_path / "sshd_config").write_text("\n".join(server) + "\n")
    (tmp_path / "ssh_config").write_text("\n".join(client) + "\n")
    with subprocess.Popen([sshd, "-D", "-e", "-f", tmp_path / "sshd_config"]) as daemon:
        try:
            arguments = ["-F", str(tmp_path / "ssh_config"), "127.0.0.1"]
            for _ in range(50):
                if daemon.poll() is not None or not subprocess.run(["ssh", *arguments, "true"]).returncode:
                    break
                time.sleep(0.2)
            assert daemon.poll() is None
            yield arguments
        finally:
            daemon.terminate()


@pytest.mark.sshd
def test_workers_over_ssh_need_no_shared_disk(pytester, toys, ssh, tmp_path):
    scratch, python = tmp_path / "scratch", tmp_path / "python"
    scratch.mkdir()
    paths = {"project": pytester.path, "scratch": scratch, "python": sys.executable, "path": os.environ["PYTHONPATH"]}
    python.write_text(HIDING.format(**paths))
    python.chmod(0o755)
    check(pytester, toys, f"--tx=2*ssh={' '.join(ssh)}//python={python}//chdir={scratch}")
    listing = subprocess.run(
        ["ssh", *ssh, f"{python} -c 'import os; print(os.listdir(\"{pytester.path}\"))'"], capture_output=True
    )
    assert (listing.stdout, list(scratch.iterdir())) == (b"[]\n", [])
