"""Adds up the cases in meson's test logs, repeats why any failed, and ends with the line `N passed, N failed`."""
import json
import re
import sys
from pathlib import Path

passed = failed = 0
for log in sys.argv[1:]:
    for line in Path(log).read_text().splitlines():
        program = json.loads(line)
        output = program.get("stdout", "")
        passed += len(re.findall(r"^ok \d+(?!.*# SKIP)", output, re.M))
        # A crash ends a program without a line for the case that it was in.
        failed += len(re.findall(r"^not ok", output, re.M)) or program["result"] != "OK"
        if program["result"] != "OK":
            print(f"Failed in {Path(log).parents[1].name}: {program['name']}, {program['result']}")
            print(*re.findall(r"^(?:not ok|Bail out!|SUMMARY:|# E  ).{0,400}", output + program.get("stderr", ""), re.M)[:10], sep="\n")
print(f"{passed} passed, {failed} failed")
sys.exit(failed > 0 or passed == 0)
