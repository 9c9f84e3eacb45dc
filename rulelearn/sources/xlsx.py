"""An xlsx file made fit for the reader of sheets, which sees no number formats and no formulas."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from decimal import Decimal
from xml.etree import ElementTree

from rulelearn.errors import LimitError, Origin, SourceError
from rulelearn.files import check_unpacked_size
from rulelearn.sources.content import Content

MAX_SHEET_CELLS = 50_000_000

_EXTENT = re.compile(rb'<dimension ref="(?:[A-Z]+[0-9]+:)?([A-Z]{1,3})([0-9]{1,9})"')
_PREFIX = re.compile(rb"<(\w+:)worksheet\b")
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].')
_AWAITS_CALCULATION = re.compile(rb'\bfullCalcOnLoad="(?:1|true)"')
_TYPE = re.compile(rb'\st="\w+"')
_ADDRESS = re.compile(rb'\sr="([A-Z]+([0-9]+))"')


def as_shown(file: Content, decimal: str) -> bytes:
    """The workbook with its percentages as text, and its errors as empty cells."""
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        check_unpacked_size(sum(part.file_size for part in archive.infolist()), file.source)
        book = archive.read("xl/workbook.xml")
        awaits_calculation, styles = bool(_AWAITS_CALCULATION.search(book)), list(_percent_styles(archive))
        changed = {}
        for name, part, is_visible in _sheets(archive, book):
            sheet = archive.read(part)
            _check_extent(sheet, file.source)
            if is_visible:
                prefix = found[1] if (found := _PREFIX.search(sheet, 0, 4096)) else b""
                _check_formulas(sheet, prefix, awaits_calculation, f"{file.source}[{name}]")
                shown = _with_percentages(_without_errors(sheet, prefix), prefix, styles, decimal)
                if shown != sheet:
                    changed[part] = shown
        return _repacked(archive, changed) if changed else file.data


def _sheets(archive: zipfile.ZipFile, book: bytes) -> Iterator[tuple[str, str, bool]]:
    """Each sheet's name, its file in the archive, and whether it is visible."""
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {each.attrib["Id"]: each.attrib["Target"] for each in relations}
    for sheet in ElementTree.fromstring(book).iterfind("{*}sheets/{*}sheet"):
        for target in (targets.get(value) for name, value in sheet.items() if name.endswith("}id")):
            if target:
                part = target[1:] if target.startswith("/") else f"xl/{target}"
                yield sheet.attrib["name"], part, sheet.get("state", "visible") == "visible"


def _percent_styles(archive: zipfile.ZipFile) -> Iterator[bytes]:
    """The styles that show a hundred times what is stored. A percent sign that is quoted or escaped does not."""
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = {each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    formats = _BUILT_IN_FORMATS | own
    for place, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        if "%" in _LITERAL_IN_FORMAT.sub("", formats.get(style.get("numFmtId", ""), "")):
            yield b"%d" % place


def _check_extent(sheet: bytes, source: str) -> None:
    """A sheet is read into a full rectangle, so one stray cell far away could take all memory."""
    if extent := _EXTENT.search(sheet, 0, 4096):
        width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(extent[1][::-1]))
        if width * int(extent[2]) > MAX_SHEET_CELLS:
            corner = (extent[1] + extent[2]).decode()
            message = f"a sheet reaches to cell {corner}, and so spans over {MAX_SHEET_CELLS:,} cells"
            raise LimitError(message, Origin(source), "delete stray rows and columns, or save it as CSV")


def _check_formulas(sheet: bytes, prefix: bytes, awaits_calculation: bool, source: str) -> None:
    """A library that writes formulas stores no results, or 0 for each with a request to calculate them."""
    # The search begins at the formula's tag, since looking at every cell would slow a sheet that has none.
    formula = rb"<%bf\b[^<>]*(?:/>|>[^<]*</[\w:]+>)\s*(?:<[\w:]*v\b[^<>]*>([^<]*)|<[\w:]*(is)>)?" % prefix
    results = {found.start(): found[1] or found[2] for found in re.finditer(formula, sheet)}
    are_zeros = awaits_calculation and set(results.values()) == {b"0"}
    for start in (start for start, result in results.items() if are_zeros or not result):
        cell = sheet[sheet.rfind(b"<", 0, start) : sheet.find(b"</%bc>" % prefix, start)]
        is_empty_text = not are_zeros and b' t="str"' in cell and b"<%bv" % prefix in cell
        if not is_empty_text:
            address = _ADDRESS.search(cell)
            name, row = (f"cell {address[1].decode()}", int(address[2])) if address else ("a cell", 0)
            hint = "open the workbook in Excel or LibreOffice, recalculate it and save it"
            raise SourceError(f"{name} holds a formula whose result is not stored", Origin(source, row), hint)


def _without_errors(sheet: bytes, prefix: bytes) -> bytes:
    """The reader fails on an error that it does not know, such as #SPILL!."""
    if b' t="e"' not in sheet:
        return sheet
    error = rb'(<%bc\b[^<>]*) t="e"([^<>/]*)>.*?</%bc>' % (prefix, prefix)
    return re.sub(error, rb"\1\2/>", sheet, flags=re.DOTALL)


def _with_percentages(sheet: bytes, prefix: bytes, styles: Collection[bytes], decimal: str) -> bytes:
    def as_text(cell: re.Match[bytes]) -> bytes:
        tag, before, stored = cell.groups()
        if b' t="' in tag and b' t="n"' not in tag:
            return cell[0]
        return _TYPE.sub(b"", tag) + b' t="str">' + before + percentage(float(stored)).replace(".", decimal).encode()

    if not styles:
        return sheet
    tag = rb'<%bc\b[^<>]*\ss="(?:%b)"[^<>/]*' % (prefix, b"|".join(styles))
    before = rb"\s*(?:<[\w:]*f\b[^<>]*(?:/>|>[^<]*</[\w:]+>)\s*)?<[\w:]*v>"
    return re.sub(rb"(%b)>(%b)([^<]+)" % (tag, before), as_text, sheet)


def percentage(share: float) -> str:
    """To the 15 digits that a spreadsheet shows at most.

    >>> percentage(0.07), percentage(0.1 + 0.2), percentage(-12.5)
    ('7%', '30%', '-1250%')
    """
    return f"{Decimal(f'{share:.15g}').scaleb(2):f}%"


def _repacked(archive: zipfile.ZipFile, changed: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as copy:
        for part in archive.namelist():
            copy.writestr(part, changed.get(part) or archive.read(part))
    return data.getvalue()
