"""Small knowledge bases around a table, for tests."""

from rulelearn.knowledge import Knowledge

WEATHER = """\
id,Outlook,Humidity %,Notes,Play
a,sunny,85,,no
b,rainy,,,yes
c,,70.5,,yes
d,sunny,90,,
"""


def knowledge_of(folder, program="", **tables):
    """Each keyword is a table's name and its text."""
    knowledge = Knowledge()
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
        knowledge.load(folder / f"{name}.csv")
    knowledge.add_text(program)
    return knowledge


def csv_text(**columns):
    lines = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)
