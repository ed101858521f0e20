use std::io::{Cursor, Write as _};

use canvas_tables::import::ImportOptions;
use canvas_tables::{Error, FileOptions};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use crate::{import, import_with, refusal, sentences};

pub fn workbook(sheets: usize, fill: impl Fn(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>) -> Vec<u8> {
    let mut book = Workbook::new();
    (0..sheets).for_each(|_| _ = fill(book.add_worksheet()).expect("the sheet is filled"));
    book.save_to_buffer().expect("the workbook is saved")
}

#[test]
fn merged_cells_dates_and_padded_numbers_read_as_they_look() {
    let file = workbook(1, |sheet| {
        let (plain, day) = (Format::new(), ExcelDateTime::from_ymd(2026, 4, 3)?);
        sheet.merge_range(0, 1, 0, 5, "Limits", &plain)?.merge_range(2, 1, 2, 4, "Conditions", &plain)?;
        sheet.merge_range(2, 5, 3, 5, "Outcome", &plain)?.write_row(3, 1, ["tier", "day", "branch", "rate"])?;
        sheet.merge_range(4, 1, 5, 1, "gold", &plain)?.write_column(4, 5, ["approve", "reject"])?;
        sheet.write_with_format(4, 2, day, &Format::new().set_num_format("mm/dd/yyyy"))?;
        sheet.write_with_format(4, 3, 42, &Format::new().set_num_format("0000"))?.write(5, 4, 0.1 + 0.2)
    });
    let expected = [
        "When tier is gold and day is 3 Apr 2026 and branch is 0042, then Approve",
        "When tier is gold and rate is 0.3, then Reject",
    ];
    assert_eq!(sentences(&import(file)), expected);
}

#[test]
fn of_two_tables_the_author_chooses_one() {
    let file = workbook(2, |sheet| sheet.write_row_matrix(0, 0, [["a", "outcome"], ["1", "REJECT"]]));
    let asked = import_with(&file, &ImportOptions::default());
    assert!(matches!(asked, Err(Error::Unanswered(questions)) if questions[0].answers.len() == 2));
    let file_options = FileOptions { sheet: Some("Sheet2".into()), ..FileOptions::default() };
    assert_eq!(import_with(&file, &ImportOptions { file: file_options, ..Default::default() }).unwrap().rules.len(), 1);
}

/// A workbook whose sheet has this XML in place of its cells.
fn with_sheet(data: &str) -> Vec<u8> {
    let mut source = zip::ZipArchive::new(Cursor::new(workbook(1, |sheet| Ok(sheet)))).expect("an archive");
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..source.len() {
        let part = source.by_index(index).expect("a part");
        if part.name_raw().ends_with(b"sheet1.xml") {
            copy.start_file("xl/worksheets/sheet1.xml", zip::write::SimpleFileOptions::default()).expect("a new part");
            write!(copy, "<worksheet>{data}</worksheet>").expect("the part is written");
        } else {
            copy.raw_copy_file(part).expect("the part is copied");
        }
    }
    copy.finish().expect("the archive is finished").into_inner()
}

#[test]
fn a_formula_without_its_result_is_not_a_blank() {
    let text = |text| format!("<c t=\"str\"><v>{text}</v></c>");
    let (a, outcome, approve) = (text("a"), text("outcome"), text("APPROVE"));
    let file =
        with_sheet(&format!("<sheetData><row>{a}{outcome}</row><row><c><f>1+1</f></c>{approve}</row></sheetData>"));
    assert!(refusal(file).starts_with("cell A2 (row 2, “a”): its formula has no saved result"));
}

#[test]
fn small_files_that_unfold_into_huge_ones_are_refused() {
    let corners = workbook(1, |sheet| sheet.write(0, 0, "outcome")?.write(1_048_575, 16_383, "x"));
    assert!(refusal(corners).contains("limit of 1,000 columns"));

    let merged = "<sheetData><row><c><v>1</v></c></row></sheetData>\
        <mergeCells><mergeCell ref=\"A1:XFD1048576\"/></mergeCells>";
    assert!(refusal(with_sheet(merged)).contains("limit of 5,000,000 cells"));

    // The last entry of the directory says that its part unpacks to 2 GiB.
    let mut bomb = with_sheet("<sheetData/>");
    let entry = bomb.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&(1u32 << 31).to_le_bytes());
    assert!(refusal(&bomb).contains("limit of 256 MiB once unpacked"));
    bomb[entry + 24..entry + 28].copy_from_slice(&(1u32 << 27).to_le_bytes());
    assert!(refusal(&bomb).contains("limit of 200 bytes packed into one"));
    bomb[entry + 24..entry + 28].copy_from_slice(&1u32.to_le_bytes());
    assert!(refusal(&bomb).contains("not a readable .xlsx workbook"));
}
