"""Commands for proposals: an agent may ask, and only a person applies."""

import sys

import click

from persona_tui.cli.editing import edit_options, require_some
from persona_tui.cli.options import existing_persona, json_option, path_argument
from persona_tui.cli.output import notice, print_diff, print_json, print_text, print_warnings, report_save
from persona_tui.edits.named_edits import Edits
from persona_tui.library import proposals as store
from persona_tui.model.errors import PersonaError
from persona_tui.model.text import quoted
from persona_tui.review.changes import changes_between, describe
from persona_tui.review.flags import risks_between
from persona_tui.review.patch import unified
from persona_tui.review.secrets import masked_document, new_secrets, secret_warning
from persona_tui.store.agent_guard import refuse_agents

_id_option = click.option("--id", "id", required=True, metavar="ID", help="As `proposals` lists it.")


def _claim(why: str) -> str:
    """Return the reason on one line, so that it cannot pass for part of the diff."""
    return f"Its reason, an unverified claim: {quoted(why, 1000)}"


@click.command()
@path_argument
@click.option("--why", required=True, metavar="TEXT", help="The reason, for the person who reviews it.")
@edit_options
@json_option
def propose(path: str | None, why: str, edits: Edits, as_json: bool) -> None:
    """Ask for a change without making it, and print its id."""
    require_some(edits)
    if not edits.force and (keys := new_secrets("", why)):
        raise PersonaError(secret_warning(keys[0]), "remove it from the reason")
    id = store.propose(existing_persona(path), why, edits)
    if as_json:
        print_json({"id": id})
    else:
        print_text(id)


@click.command()
@path_argument
@json_option
def proposals(path: str | None, as_json: bool) -> None:
    """List the proposals, oldest first."""
    file = existing_persona(path)
    with file.history() as history:
        stored = store.proposals(file, history)
    found = [
        (proposal, changes_between(masked_document(proposal.base), masked_document(proposal.result)))
        for proposal in stored
    ]
    if as_json:
        print_json(
            [
                {"id": p.id, "status": p.status, "why": p.why, "changes": [c.as_json() for c in changes]}
                for p, changes in found
            ]
        )
    elif found:
        for proposal, _ in found:
            print_text(f"{proposal.id}  {proposal.status}  {describe(proposal.base, proposal.result)}")
            lines = [f"⚠ {warning}" for warning in risks_between(proposal.base, proposal.result)]
            print_text("\n".join(f"  {line}" for line in [*lines, _claim(proposal.why)]))
    else:
        notice("There are no proposals. `propose` files one.")


@click.command()
@path_argument
@_id_option
@json_option
def apply(path: str | None, id: str, as_json: bool) -> None:
    """Review a proposal in a terminal, and apply it."""
    refuse_agents()
    file = existing_persona(path)
    with file.history() as history:
        proposal = store.find_proposal(file, history, id)
    proposal.require_pending()
    store.require_applicable(file, proposal)
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise PersonaError("applying a proposal needs a person at a terminal", "run it in one, or in the app")
    print_diff(
        unified(proposal.base.text, proposal.result.text, file.path.name, f"proposal {id}"), sys.stderr
    )
    notice(_claim(proposal.why))
    print_warnings(proposal.base, proposal.result)
    print(f"Type {file.slug(proposal.base.values)} to apply it: ", end="", file=sys.stderr, flush=True)
    report_save(file, store.apply(file, proposal, sys.stdin.readline()), as_json)


@click.command()
@path_argument
@_id_option
@json_option
def decline(path: str | None, id: str, as_json: bool) -> None:
    """Turn a proposal down."""
    store.decline(existing_persona(path), id)
    if as_json:
        print_json({"id": id, "status": store.DECLINED})
    else:
        print_text(f"Declined proposal {id}.")
