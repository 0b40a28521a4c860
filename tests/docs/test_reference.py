"""docs/reference.md has every public name of the headers, the CMake scripts and the Python package."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = sorted(path for folder in ("include", "kernels") for path in (ROOT / folder).rglob("*.[ch][up][hp]"))
NOT_CODE = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|^ *#(?:.*\\\n)*.*""", re.MULTILINE)
TYPE = re.compile(r"\b(?:struct|class|enum(?: class)?|using) (?:ARCHPOLICY_\w+ )?(\w+)\s*(?:$|=|:(?!:))")
FUNCTION_OR_CONSTANT = re.compile(r"\w*\((\w+)\)\(|(\w+)\s*(?:\(|=|$)")


def declared_by(head):
    """The name that the text before a `{` or a `;` declares. An operator, a specialisation or an assertion has none."""
    while (shorter := re.sub(r"<[^<>]*>", "", head)) != head:
        head = shorter
    head = re.sub(r"\[\[.*?\]\]|\btemplate\b", "", head).strip()
    if re.search(r"\b(operator|static_assert)\b|^using (namespace|[\w:]*::)|^ARCHPOLICY_\w+\(|^[,)]", head):
        return None
    found = TYPE.search(head) or FUNCTION_OR_CONSTANT.search(head)
    return found[found.lastindex] if found else None


def public_names(header):
    """What a header declares in `archpolicy`, outside classes and namespaces that end in `detail`, and its macros."""
    names = set(re.findall(r"^#define (ARCHPOLICY_(?!DETAIL_)\w+)", header, re.MULTILINE))
    code = NOT_CODE.sub("", header).replace("= {}", "")
    code = code.replace("ARCHPOLICY_DETAIL_BEGIN_NAMESPACE", "namespace archpolicy {")
    code = code.replace("ARCHPOLICY_DETAIL_END_NAMESPACE", "}")
    scopes = []  # A namespace's name, or None for any other braces.
    for head, end in re.findall(r"([^{};]*)([{};])", code):
        namespace = re.search(r"\bnamespace ([\w:]*) ?$", head)
        public = scopes[:1] == ["archpolicy"] and all(s is not None and not re.search(r"detail\b", s) for s in scopes)
        if public and not namespace and (name := declared_by(head)):
            names.add("::".join([*filter(None, scopes[1:]), name]))
        if end == "{":
            scopes.append(namespace[1] if namespace else None)
        elif end == "}":
            scopes.pop()
    return names


def read(path):
    return path.read_text(encoding="utf-8")


class Reference(unittest.TestCase):
    def assert_listed(self, names, some):
        self.assertLessEqual(some, names)
        first_cells = " ".join(re.findall(r"^\|([^|]*)", read(ROOT / "docs/reference.md"), re.MULTILINE))
        self.assertEqual(sorted(names - set(re.findall(r"`([\w:.]+)", first_cells))), [])

    def test_cpp(self):
        names = {name for header in HEADERS for name in public_names(read(header))}
        self.assert_listed(names, {"prepare", "max", "tuned::with", "jit::link", "topk_options", "ARCHPOLICY_FIELDS"})

    def test_cmake(self):
        script = read(ROOT / "cmake/architectures.cmake") + read(ROOT / "cmake/adopt.cmake")
        names = set(re.findall(r"^function\((archpolicy_\w+)", script, re.MULTILINE))
        self.assert_listed(names, {"archpolicy_target_architectures"})

    def test_python(self):
        functions = re.findall(r"^def ([a-z]\w*)", read(ROOT / "python/archpolicy/__init__.py"), re.MULTILINE)
        self.assert_listed({f"archpolicy.{name}" for name in functions}, {"archpolicy.gencode"})

    def test_only_public_names_are_found(self):
        header = """#define ARCHPOLICY_MACRO(x) { x
            ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
            namespace cub_detail { struct hidden {}; }
            struct type : base<int> { int member(); };  // struct comment {
            template <class T = int> [[nodiscard]] static status(max)(T in, options o = {}) { return call("}"); }
            namespace jit { using alias = type; inline constexpr int constant = 1; }
            ARCHPOLICY_DETAIL_END_NAMESPACE"""
        self.assertEqual(public_names(header), {"ARCHPOLICY_MACRO", "type", "max", "jit::alias", "jit::constant"})


if __name__ == "__main__":
    unittest.main()
