"""Proofs and certificates, to and from the documents that results and checkpoints hold."""

from base64 import b64decode, b64encode
from typing import Any

from polysolve.base.errors import InputError, located, quoted
from polysolve.base.values import is_integer
from polysolve.geometry.cells import as_cell
from polysolve.model.documents import Document, check_version
from polysolve.model.reading import check_keys
from polysolve.results.answers import Certificate, Proof

CERTIFICATE_VERSION = 1


def proof_document(proof: Proof) -> Document:
    weights = [[*cell, weight] for cell, weight in proof.weights]
    return {"kind": proof.kind, "modulus": proof.modulus, "weights": weights}


def read_proof(document: Any) -> Proof:
    check_keys(document, ["weights"], ["kind", "modulus"])
    weights, modulus = document["weights"], document.get("modulus")
    if modulus is not None and not (is_integer(modulus) and modulus > 0):
        raise InputError(f"a proof's modulus is a whole number from 1, not {quoted(modulus)}")
    for row in weights if isinstance(weights, list) else [weights]:
        if not (isinstance(row, list) and len(row) == 4 and is_integer(row[3])):
            raise InputError(f"a proof's weight is [x, y, z, whole number], not {quoted(row)}")
    by_cell = tuple((as_cell(row[:3]), row[3]) for row in weights)
    return Proof(str(document.get("kind")), by_cell, modulus)


def certificate_document(certificate: Certificate) -> Document:
    groups = certificate.open and [list(map(list, group)) for group in certificate.open]
    steps = b64encode(certificate.steps).decode()
    return {"version": CERTIFICATE_VERSION, "open": groups, "steps": steps}


def read_certificate(document: Any) -> Certificate:
    with located("certificate"):
        check_keys(document, ["version", "open", "steps"])
        check_version(document, CERTIFICATE_VERSION)
        groups, text = document["open"], document["steps"]
        if groups is not None:
            if not (isinstance(groups, list) and all(isinstance(each, list) for each in groups)):
                raise InputError(f"open must be null or lists of cells, not {quoted(groups)}")
            groups = tuple(tuple(map(as_cell, group)) for group in groups)
        try:
            return Certificate(groups, b64decode(text, validate=True))
        except (TypeError, ValueError):
            raise InputError("its steps are cut short, or are not base64 text") from None
