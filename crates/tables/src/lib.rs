//! Spreadsheets and decision tables, in and out.
