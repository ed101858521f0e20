use canvas_model::machine::Timeout;
use canvas_model::{Field, FieldType, NumberFormat, typed};

#[test]
fn numbers_are_read_as_people_type_them_or_not_at_all() {
    for (text, number) in
        [("72,000", 72_000.0), (" 1 250.75 ", 1250.75), ("−.5", -0.5), ("499.99", 499.99), ("5.", 5.0)]
    {
        assert_eq!(typed::number(text), Ok(number), "{text}");
    }
    for text in [
        "",
        "-",
        "1,5",
        "0,500",
        "1.500,25",
        "12,34,567",
        "1e3",
        "NaN",
        "5 €",
        "1234567890123456",
        "0.1234567890123456",
    ] {
        assert!(typed::number(text).is_err(), "{text}");
    }
}

#[test]
fn dates_that_could_be_read_in_two_ways_are_refused() {
    for text in ["2026-03-04", "4 Mar 2026", "March 4, 2026"] {
        assert_eq!(typed::date(text).as_deref(), Ok("2026-03-04"));
    }
    for text in ["03/04/2026", "26/03/04", "4 Mar 26", "2026-02-30"] {
        assert!(typed::date(text).is_err(), "{text}");
    }
}

#[test]
fn full_width_digits_are_read_in_numbers_dates_and_times() {
    assert_eq!(typed::number("－１，２５０．７５"), Ok(-1250.75));
    assert_eq!(typed::value("５００", FieldType::Integer), Ok(500.into()));
    assert_eq!(typed::date("２０２６年３月４日").as_deref(), Ok("2026-03-04"));
    assert_eq!(
        typed::value("２０２６-０３-０４T０９：００：００Z", FieldType::Datetime),
        Ok("2026-03-04T09:00:00Z".into())
    );
    assert_eq!(typed::time("９：３０").as_deref(), Ok("09:30"));
    assert_eq!(Timeout::typed_seconds("１．５", 60), Ok(90));
}

#[test]
fn a_time_of_day_has_an_hour_and_two_digits_of_minutes() {
    assert_eq!(typed::time("24:00").as_deref(), Ok("24:00"));
    for text in ["", "9", ":30", "9:3", "24:01", "9:60", "+9:30", "009:30"] {
        assert!(typed::time(text).is_err(), "{text}");
    }
}

#[test]
fn percentages_and_money_are_typed_as_they_are_shown() {
    let field = |show| Field { show: Some(show), ..Field::new("x", FieldType::Number) };
    let read = |text: &str, field: &Field| typed::field_value(text, field).ok().and_then(|value| value.as_f64());
    let share = field(NumberFormat::Percent);
    for (text, number) in
        [("43%", Some(0.43)), ("7", Some(0.07)), ("0.5%", Some(0.005)), ("0", Some(0.0)), ("0.43", None)]
    {
        assert_eq!(read(text, &share), number, "{text}");
    }
    assert_eq!(typed::field_text(&0.07.into(), &share), "7%");
    let several = typed::field_values("7%\n12.5\n1200", &share).unwrap();
    assert_eq!(typed::field_values_text(&several, &share), "7%\n12.5%\n1200%");

    let dollars = field(NumberFormat::Money("USD".into()));
    assert_eq!(
        [read("USD 1,200", &dollars), read("5", &dollars), read("€5", &dollars)],
        [Some(1200.0), Some(5.0), None]
    );
    let points = field(NumberFormat::Unit("points".into()));
    for (field, number) in [(&dollars, 0.125), (&dollars, -1200.5), (&points, 7.0), (&share, 1.0 / 8.0)] {
        assert_eq!(read(&typed::field_text(&number.into(), field), field), Some(number));
    }
}
