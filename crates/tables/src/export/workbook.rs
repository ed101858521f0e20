//! The look of an exported workbook.

use messages::{msg, t};
use model::{Field, FieldType, Outcome};
use rust_xlsxwriter::{
    ConditionalFormatCell, ConditionalFormatCellRule, DataValidation, Format, FormatAlign, FormatBorder, Workbook,
    Worksheet, XlsxError,
};

use super::table::RuleTable;
use crate::Error;
use crate::error::from_library;
use crate::layout::{ABSTAIN, Role, outcome_word};
use crate::settings::Rows;
use crate::sheet::letters;

/// The most characters that a spreadsheet keeps in a cell.
const CELL_LENGTH: usize = 32_767;
/// Rows below the last rule that get drop-downs and colours too.
const SPARE_ROWS: u32 = 500;

pub fn write(table: &RuleTable, sections: &[(String, Rows)]) -> Result<Vec<u8>, Error> {
    let sheets = [("Rules", &table.rows)].into_iter().chain(sections.iter().map(|(name, rows)| (name.as_str(), rows)));
    let mut book = Workbook::new();
    for (name, rows) in sheets {
        for (row, cells) in rows.iter().enumerate() {
            if let Some(column) = cells.iter().position(|cell| cell.encode_utf16().count() > CELL_LENGTH) {
                let address = format!("{}{}", letters(column), row + 1);
                return Err(msg!("export-long-cell", name = name, address = address).into());
            }
        }
        fill(book.add_worksheet(), name, rows).map_err(from_library)?;
    }
    let saved =
        book.worksheet_from_index(0).and_then(|sheet| add_guidance(sheet, table)).and_then(|()| book.save_to_buffer());
    Ok(saved.map_err(from_library)?)
}

fn fill(sheet: &mut Worksheet, name: &str, rows: &Rows) -> Result<(), XlsxError> {
    // In a cell formatted as text, what people type later stays as typed: 007, 1-2 or =5.
    let text = Format::new().set_num_format("@").set_align(FormatAlign::Left).set_align(FormatAlign::Top);
    let wrapped = text.clone().set_text_wrap();
    let heading = text.clone().set_bold().set_background_color("#EEF0F4").set_border_bottom(FormatBorder::Thin);
    sheet.set_name(name)?.set_freeze_panes(1, 1)?;
    for (index, column) in (0..rows[0].len()).zip(0..) {
        let longest = rows.iter().map(|cells| cells[index].chars().count()).max().unwrap_or(0);
        sheet.set_column_width(column, (longest as f64 + 3.0).clamp(12.0, 50.0))?.set_column_format(column, &text)?;
        for (cell, row) in rows.iter().map(|cells| &cells[index]).zip(0..).filter(|(cell, _)| !cell.is_empty()) {
            let whole = cell.parse::<i32>().ok().filter(|number| row > 0 && number.to_string() == *cell);
            match whole {
                Some(number) => sheet.write_number_with_format(row, column, number, &text)?,
                None => {
                    sheet.write_string_with_format(row, column, cell, if row == 0 { &heading } else { &wrapped })?
                }
            };
        }
    }
    Ok(())
}

/// Colours for the outcomes, and drop-downs and hints for whoever adds a rule.
fn add_guidance(sheet: &mut Worksheet, table: &RuleTable) -> Result<(), XlsxError> {
    let last = table.rows.len() as u32 + SPARE_ROWS;
    for ((role, field), column) in table.columns.iter().zip(0..) {
        let validation = match field {
            Some(field) => hint(field)?,
            None if *role == Role::Outcome => {
                for outcome in Outcome::ALL {
                    sheet.add_conditional_format(1, column, last, column, &colour(outcome))?;
                }
                let words: Vec<_> = Outcome::ALL.map(outcome_word).into_iter().chain([ABSTAIN.into()]).collect();
                DataValidation::new().allow_list_strings(&words)?
            }
            None => continue,
        };
        sheet.add_data_validation(1, column, last, column, &validation)?;
    }
    Ok(())
}

fn colour(outcome: Outcome) -> ConditionalFormatCell {
    let (text, background) = match outcome {
        Outcome::Approve => ("#126C3E", "#E5F5EB"),
        Outcome::Reject => ("#B9241F", "#FDEEEC"),
        Outcome::PromptUser => ("#835000", "#FDF2D7"),
        Outcome::DelegateToSubAgent => ("#0C6380", "#E2F3F9"),
    };
    ConditionalFormatCell::new()
        .set_rule(ConditionalFormatCellRule::EqualTo(outcome_word(outcome)))
        .set_format(Format::new().set_font_color(text).set_background_color(background))
}

fn hint(field: &Field) -> Result<DataValidation, XlsxError> {
    let example = match field.kind {
        FieldType::Boolean => "true",
        FieldType::Choice | FieldType::Text => "gold, silver  /  not(gold)",
        FieldType::Integer | FieldType::Number => ">= 500  /  [1..5)",
        FieldType::Date => ">= 2026-03-31",
        FieldType::Datetime => ">= 2026-03-31T09:00:00Z",
        FieldType::List => "has any of red, green",
        FieldType::Items => "given",
    };
    let plain = |text: &&str| text.starts_with(char::is_alphabetic) && !text.contains([',', '"']);
    let offered: Vec<_> = match field.kind {
        FieldType::Boolean => vec!["true", "false"],
        _ => field.offered().iter().map(String::as_str).filter(plain).collect(),
    };
    // A drop-down holds 255 characters. It only offers values: a cell may list several, or hold a test.
    let listed = DataValidation::new().allow_list_strings(&offered).ok().filter(|_| !offered.is_empty());
    listed
        .unwrap_or_else(|| DataValidation::new().allow_any_value())
        .show_error_message(false)
        .set_input_title(field.label().chars().filter(|c| !c.is_control()).take(32).collect::<String>())?
        .set_input_message(t!("export-hint", kind = field.kind.label(), example = example))
}
