"""The `review` command."""

import os
import sys
from pathlib import Path

import click

from persona_tui.cli.app import require_terminal
from persona_tui.cli.options import ANY_PATH, json_option
from persona_tui.cli.output import notice, print_annotation, print_json, print_text
from persona_tui.cli.progress import showing_progress
from persona_tui.library.branch import accepted_risks, bases, reviewing, working_state
from persona_tui.model.one_pass import one_pass
from persona_tui.model.text import first_few
from persona_tui.review.reports import json_report
from persona_tui.review.reports.github_report import as_annotations
from persona_tui.review.reports.html_report import as_html
from persona_tui.review.reports.markdown_report import as_markdown
from persona_tui.review.reports.review_text import closing_remarks
from persona_tui.review.reports.safe_text import inert_line
from persona_tui.review.reports.text_report import as_text
from persona_tui.review.result import Review
from persona_tui.store.history.git_command import nearest_existing
from persona_tui.store.locations import expanded


@click.command()
@click.argument("path", required=False, type=ANY_PATH)
@click.option("--from", "start", metavar="REF", help="The base, such as main. Default: HEAD.")
@click.option("--to", "end", metavar="REF", help="Default: the working tree.")
@click.option("--strict", is_flag=True, help="Exit 1 on a risk that is neither accepted nor ignored.")
@click.option(
    "--message-file",
    type=ANY_PATH,
    metavar="FILE",
    help="For a commit-msg hook: also read trailers from this.",
)
@click.option("--app", is_flag=True, help="Open the review in the app. Default base: the last one, or main.")
@click.option("--markdown", is_flag=True, help="Print a comment for a pull request.")
@click.option("--html", is_flag=True, help="Print one page with side-by-side diffs.")
@click.option("--github", is_flag=True, help="Print annotations for GitHub Actions.")
@json_option
def review(
    path: str | None,
    start: str | None,
    end: str | None,
    strict: bool,
    message_file: str | None,
    app: bool,
    markdown: bool,
    html: bool,
    github: bool,
    as_json: bool,
) -> None:
    """Flag what a branch, or the uncommitted work, does to each persona, worst first.

    PATH defaults to the current folder. Changes count from where the branch left --from.
    The trailer `Accept-Risk: ID reason`, in one of those commits, accepts a risk.
    """
    if sum((app, markdown, html, github, as_json)) > 1:
        raise click.UsageError("give one of --app, --markdown, --html, --github and --json")
    if app:
        sys.exit(_review_in_app(path, start, end, is_gate=strict or bool(message_file)))
    reviewed = expanded(path or ".").absolute()
    with one_pass():
        with showing_progress():
            report = reviewing.review(reviewed, start, end)
        if message_file:
            trailers = accepted_risks.message_trailers(expanded(message_file).absolute())
            report = accepted_risks.with_trailers(report, trailers)
        if as_json:
            print_json(json_report.as_json(report))
            for remark in closing_remarks(report):
                notice(remark)
        elif github:
            _print_for_github(report, strict)
        elif markdown:
            print_text(as_markdown(report))
        elif html:
            print_text(as_html(report))
        else:
            print_text("\n".join(as_text(report)))
        _warn_if_ci_may_fail(report, reviewed)
    _suggest_a_base(report, reviewed, is_default=start is None and end is None)
    if strict and report.open_count:
        _explain_failure_in_hook(report, message_file)
        sys.exit(1)


def _warn_if_ci_may_fail(report: Review, reviewed: Path) -> None:
    """A boundary that is put back, but not committed, passes here and fails there."""
    if report.open_count:
        return
    if names := working_state.unseen_by_ci(report, reviewed):
        notice(inert_line(f"Not committed, so not seen by CI: {first_few(names, ', ')}"))


def _suggest_a_base(report: Review, reviewed: Path, is_default: bool) -> None:
    if not is_default or not report.is_in_git or report.changes:
        return
    if base := bases.base_left_out(nearest_existing(reviewed)):
        notice(f"The branch's commits were not reviewed. For those, add --from {base}.")


def _explain_failure_in_hook(report: Review, message_file: str | None) -> None:
    if os.environ.get("PRE_COMMIT") and report.is_uncommitted and not message_file:
        notice("This hook runs before the message exists. The hook persona-review-message reads trailers.")


def _review_in_app(path: str | None, start: str | None, end: str | None, is_gate: bool) -> int:
    if is_gate:
        raise click.UsageError("--app does not go with --strict or --message-file")
    require_terminal()
    from persona_tui.library.review_progress import ReviewTarget
    from persona_tui.ui.launch import launch_app

    reviewed = expanded(path or ".").absolute()
    folder = reviewed if reviewed.is_dir() else reviewed.parent
    return launch_app(None, folder, ReviewTarget(reviewed, start, end))


def _print_for_github(report: Review, strict: bool) -> None:
    for annotation in as_annotations(report, risk_level="error" if strict else "warning"):
        print_annotation(*annotation)
    sys.stdout.flush()
    notice("\n".join(as_text(report)))  # For the step's log, which has room for every risk.
