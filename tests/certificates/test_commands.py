import base64
import json
import logging
import zlib
from pathlib import Path

import numpy as np
import pytest

import polysolve as ps
from polysolve.base import limits
from polysolve.encode import encoding
from polysolve.formats.checking import audit_anything

SAMPLE = Path(__file__).parent.parent / "samples" / "certified-v1.json"
STRIP = ps.Puzzle({"Y": {"shape": "####/.#..", "count": "any"}}, "5x9", name="strip")
RAGGED = list(ps.random_shapes(60, 7, flat=False, ragged=True))[::6]


@pytest.fixture
def strip(tmp_path):
    ps.save(STRIP, path := tmp_path / "strip.toml")
    return path


@pytest.fixture
def report():
    return json.loads(SAMPLE.read_text())


def certificates(report):
    positions = report["shapes"][0]["positions"]
    return [each["certificate"] for each in positions if "certificate" in each]


def encoded(data):
    return base64.b64encode(data).decode()


def test_2x30_is_checked_whole_and_its_positions_share_one_certificate(cli, check):
    report = cli("verify", "2x30", "--certify", "--json").json
    first, *others = certificates(report)
    assert others == [{"same_as": 1}] * 11
    assert len(first["steps"]) < 100_000
    run = check(report, "--strict")
    assert (run.status, run.json["solutions"], run.json["certificates"]) == (0, 48, 12)


def test_a_certificate_of_version_1_still_passes(cli):
    run = cli("check", SAMPLE, "--strict")
    assert (run.status, run.out) == (
        0,
        "OK: 6 solutions, 5 proofs and 4 certified verdicts passed.\n",
    )


@pytest.mark.parametrize("flags", ["--engine dlx", "--engine cpsat", "--threads 2"])
def test_solve_certifies_whichever_engine_decided(cli, check, strip, flags):
    run = cli("solve", strip, "--certify", "--json", *flags.split())
    assert (run.status, check(run.json, "--strict").json["certificates"]) == (1, 1)


def test_strict_fails_on_what_is_unchecked_or_unknown(cli, check, strip):
    searched = cli("solve", strip, "--json").json
    unknown = cli("verify", "3x4x5", "--time-limit", 0, "--json").json
    for result in (searched, unknown):
        assert (check(result, "--no-strict").status, check(result).status) == (0, 3)
        assert not check(result, "--strict").json["ok"]


def test_python_has_the_certificates(caplog):
    assert ps.decide(STRIP).certificate is None
    assert ps.decide(STRIP, certify=True).certificate.open is None
    assert ps.solve(STRIP, certify=True) is None and not caplog.records
    [report] = ps.verify_many(RAGGED[:1], certify=True)
    assert all(each.proof or each.certificate for each in report.positions)
    with pytest.raises(ps.InputError, match="bare exact cover"):
        ps.solve(ps.ExactCover(["ab", "bc"]), certify=True)


def test_a_checkpoint_keeps_certificates_and_makes_up_those_that_it_lacks(tmp_path):
    def run(**keywords):
        return list(ps.verify_many(RAGGED, checkpoint=tmp_path / "work.db", **keywords))

    plain, certified, kept = run(), run(certify=True), run(certify=True, time_limit=0)
    assert not any(each.certificate for report in plain for each in report.positions)
    assert all(each.proof or each.certificate for r in certified for each in r.positions)
    assert [each.positions for each in kept] == [each.positions for each in certified]


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [("MAX_STEPS", 20, "past the limit of 20 steps"), ("MAX_CERTIFIED_SIZE", 20, "placements")],
)
def test_at_a_limit_the_verdict_stands(cli, check, strip, monkeypatch, caplog, limit, value, words):
    monkeypatch.setattr(limits, limit, value)
    run = cli("solve", strip, "--certify")
    assert run.status == 1 and words in run.out
    audit = check(cli("solve", strip, "--certify", "--json").json, "--strict")
    assert audit.status == 3 and words in audit.json["unchecked"][0]["reason"]
    with caplog.at_level(logging.WARNING):
        assert ps.solve(STRIP, certify=True) is None
    assert words in caplog.text


def test_positions_too_many_for_one_certificate_get_one_each(monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEPS", 1000)
    searched = [each for each in ps.verify(RAGGED[0], certify=True).positions if not each.proof]
    assert len({each.certificate for each in searched}) > 10
    assert all(each.certificate or "1,000 steps" in each.uncertified for each in searched)


def test_at_the_time_limit_the_verdict_stands(monkeypatch):
    monkeypatch.setattr("polysolve.cover.engines.refuter.Refuter.advance", lambda *_: None)
    verdict = ps.decide(STRIP, certify=True, time_limit=0.5)
    assert (verdict.status, verdict.certificate) == ("unsolvable", None)
    assert "time limit" in verdict.uncertified


def with_steps(change):
    def tamper(first, _):
        data = zlib.decompress(base64.b64decode(first["steps"]))
        first["steps"] = encoded(zlib.compress(change(data), 1))

    return tamper


@pytest.mark.parametrize(
    ("tamper", "words"),
    [
        (lambda first, _: first.update(steps=first["steps"][:-8]), "cut short"),
        (lambda first, _: first.update(steps=first["steps"][:-3]), "cut short"),
        (lambda first, _: first.update(steps=encoded(b"no zlib")), "damaged"),
        (lambda first, _: first.update(steps=[1, 2]), "steps must be base64"),
        (with_steps(lambda data: data[:-4]), "end before"),
        (with_steps(lambda data: data + data), "goes on after"),
        (with_steps(lambda data: bytes(4 * limits.MAX_STEPS + 4)), "limit of 10,000,000 steps"),
        (with_steps(lambda data: b"\3\0\0\0"), "has not refuted"),
        (with_steps(lambda data: b"\xfe\xff\xff\xff"), "not alive"),
        (with_steps(lambda data: b"\xfc\xff\xff\xff"), "not needed"),
        (lambda first, _: first.update(open=None), "other positions"),
        (lambda first, _: first.update(open=[[], []]), "other positions"),
        (lambda first, _: first.update(open=[7]), "lists of cells"),
        (lambda first, _: first.pop("version"), "'version' is missing"),
        (lambda _, last: last.update(same_as=10**6), "no earlier position"),
        (lambda _, last: last.update(same_as=[1]), "no earlier position"),
        (lambda first, _: (first.clear(), first.update(same_as=1)), "no earlier position"),
    ],
)
def test_a_broken_certificate_is_refused_in_clear_words(check, report, tamper, words):
    tamper(certificates(report)[0], certificates(report)[-1])
    run = check(report)
    assert run.status == 1
    assert words in run.json["faults"][0]["reason"]


def test_a_solvable_position_cannot_borrow_a_certificate(check, report):
    last = [each for each in report["shapes"][0]["positions"] if "solution" in each][-1]
    last.pop("solution")
    last.update(status="unsolvable", certificate=certificates(report)[-1])
    assert "other positions" in check(report).json["faults"][0]["reason"]


def test_a_newer_certificate_is_bad_input(check, report):
    certificates(report)[0]["version"] = 2
    run = check(report)
    assert run.status == 2 and "needs a newer polysolve" in run.err


def test_progress_runs_from_start_to_end():
    shares = []
    audit_anything(SAMPLE, None, lambda _, share: shares.append(share))
    assert shares == sorted(shares) and shares[0] == 0 and 0.9 < shares[-1] < 1


@pytest.fixture
def faulty_encoding(monkeypatch):
    """Lose the last orientation of the last piece. Its placements repeat another one."""
    real = encoding.fit_all

    def fit_all(orientations, keys, takes):
        [options] = real(orientations, keys, takes)
        spots, ends, items = options
        kept = ends[spots // len(keys) < spots[-1] // len(keys)]
        items[kept[-1] : ends[-1]] = np.resize(items[kept[-2] : kept[-1]], ends[-1] - kept[-1])
        return [options]

    monkeypatch.setattr(encoding, "fit_all", fit_all)


@pytest.mark.usefixtures("general_way")
def test_a_fault_in_the_encoding_is_caught_twice_over(cli, check, faulty_encoding):
    command = [
        "verify",
        "#####/#####/###../##...",
        "--pieces",
        "A.LLL.UUU.PPP/..L...U.U.PP.",
        "--json",
    ]
    wrong = cli(*command, "--certify")
    assert wrong.status == 1 and certificates(wrong.json)
    audit = check(wrong.json, "--strict")
    assert audit.status == 1 and "the certificate fails" in audit.json["faults"][0]["reason"]
    confirmed = cli(*command, "--confirm")
    assert confirmed.status == 4 and "but CP-SAT says solvable" in confirmed.err
