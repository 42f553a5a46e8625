#!/usr/bin/env python3
"""Stands in for `gh api` on the comments of pull request 7, which it keeps in $COMMENTS."""
import argparse
import json
import os
import sys
from pathlib import Path

ISSUES = "repos/team/app/issues"
PAGE = 30

parser = argparse.ArgumentParser()
parser.add_argument("command", choices=["api"])
parser.add_argument("endpoint")
parser.add_argument("--method", choices=["GET", "POST", "PATCH"], default="GET")
parser.add_argument("--field")
parser.add_argument("--paginate", action="store_true")
parser.add_argument("--silent", action="store_true")
request = parser.parse_args()
store = Path(os.environ["COMMENTS"])
comments = json.loads(store.read_text())

if not os.environ.get("GH_TOKEN"):
    sys.exit("gh: no token")
if request.method != "PATCH" and request.endpoint != f"{ISSUES}/7/comments":
    sys.exit("gh: Not Found (HTTP 404)")
if request.method == "GET":
    for first in range(0, max(1, len(comments)) if request.paginate else 1, PAGE):
        print(json.dumps(comments[first:first + PAGE]), end="")
    sys.exit()

body = Path(request.field.removeprefix("body=@")).read_text(encoding="utf-8")
if len(body) > 65536:
    sys.exit("gh: Body is too long (HTTP 422)")
if request.method == "POST":
    comments.append({"id": len(comments) + 1, "user": {"login": "github-actions[bot]"},
                     "body": body})
else:
    [comment] = [c for c in comments if request.endpoint == f"{ISSUES}/comments/{c['id']}"]
    comment["body"] = body
store.write_text(json.dumps(comments))
