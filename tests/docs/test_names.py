"""Two types of one name would share their inline members, and no compiler or linker says so."""

import re
from collections import defaultdict

TYPE = re.compile(r"(?:class|struct|enum class) (?:alignas\(\d+\) )?(\w+)(?: final)? [:{]")


def test_no_two_files_define_the_same_type(root):
    files = defaultdict(list)
    for folder in ("src", "include", "apps", "python"):
        for path in (root / folder).rglob("*.[ch]pp"):
            spaces = []
            for line in path.read_text().splitlines():
                if opened := re.fullmatch(r"namespace ?([\w:]*) \{", line):
                    spaces.append(opened[1] or str(path))
                elif line.startswith("}  // namespace"):
                    spaces.pop()
                elif defined := TYPE.match(line):
                    files["::".join([*spaces, defined[1]])].append(path.name)
    assert "conet::Schema" in files
    assert {name: own for name, own in files.items() if len(own) > 1} == {}
