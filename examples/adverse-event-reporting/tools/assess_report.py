"""Judges a report by fixed rules, so that the model never decides whether a case is serious."""

import datetime

ELEMENTS = ("patient", "reporter", "product", "reaction")
SERIOUS_OUTCOMES = {"death", "life_threatening", "hospitalisation", "disability", "birth_defect"}

# Illustrative: take the real periods from your regulator.
DAYS_IF_SERIOUS = 15
DAYS_OTHERWISE = 90


def handler(args: dict) -> dict:
    missing = [element for element in ELEMENTS if not (args.get(element) or "").strip()]
    serious = not SERIOUS_OUTCOMES.isdisjoint(args.get("outcomes") or [])
    today = datetime.date.fromisoformat(str(datetime.date.today()))  # str() lets a JSON fixture stand in
    due = today + datetime.timedelta(days=DAYS_IF_SERIOUS if serious else DAYS_OTHERWISE)
    return {"complete": not missing, "missing": missing, "serious": serious, "due": due.isoformat()}
