// Reads guards as the machine's document writes them. A guard is true, false or, where a value
// that it needs is missing or unreadable, unknown. Nothing is ever converted.
// The syntax is that of ES2015, which is as far as some SCXML engines parse.
function createGuards(fields, lists) {
  const UNKNOWN = null;
  const MISSING = Symbol("missing");
  const UNREADABLE = Symbol("unreadable");
  const MILLION = BigInt(1e6);
  const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
  const INSTANT = /^(\d{4}-\d\d-\d\d)(T(?:[01]\d|2[0-3])(?::[0-5]\d){2})(?:\.(\d+))?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

  const declared = new Map([...fields, { path: "now", type: "datetime" }].map((field) => [field.path, field]));
  const named = new Map(lists);

  const isAbsent = (value) => value === undefined || value === null;
  const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  const lower = (text) => Array.from(text, (letter) => Array.from(letter.toLowerCase())[0]).join("");

  function isDate(text) {
    const time = Date.parse(`${text}T00:00:00Z`);
    return text >= "0001" && !Number.isNaN(time) && new Date(time).toISOString().slice(0, 10) === text;
  }

  // In nanoseconds, which a Date cannot hold.
  function instant(text) {
    const [, date, time, fraction = "", offset] = INSTANT.exec(text) || [];
    if (!isDate(date) || date < "1700" || date >= "2201") return UNREADABLE;
    return BigInt(Date.parse(date + time + offset)) * MILLION + BigInt(fraction.padEnd(9, "0").slice(0, 9));
  }

  // A constant, a value or an item of a list, in the form in which it is compared.
  function scalar(field, value) {
    if (field.type === "boolean") return typeof value === "boolean" ? value : UNREADABLE;
    if (field.type === "integer" || field.type === "number") return typeof value === "number" ? value : UNREADABLE;
    if (typeof value !== "string") return UNREADABLE;
    if (field.type === "date") return /^\d{4}-\d\d-\d\d$/.test(value) && isDate(value) ? value : UNREADABLE;
    if (field.type === "datetime") return instant(value);
    return field.ignore_case ? lower(value) : value;
  }

  function readable(field, found) {
    if (field.type === "list") {
      const items = Array.isArray(found) ? Array.from(found, (item) => scalar(field, item)) : [UNREADABLE];
      return items.includes(UNREADABLE) ? UNREADABLE : items;
    }
    const value = scalar(field, found);
    const { type, values, min = -Infinity, max = Infinity } = field;
    const fits =
      typeof value === "number"
        ? Math.abs(value) < 1e15 && value >= min && value <= max && (type === "number" || Number.isInteger(value))
        : type !== "choice" || values.some((choice) => scalar(field, choice) === value);
    return fits ? value : UNREADABLE;
  }

  function read(field, data) {
    if (field.path === "now") return BigInt(Date.now()) * MILLION;
    let found = data;
    for (const key of field.path.split(".")) {
      if (isAbsent(found)) break;
      if (!isObject(found)) return UNREADABLE;
      found = Object.hasOwn(found, key) ? found[key] : undefined;
    }
    if (isAbsent(found)) found = field.if_missing;
    return isAbsent(found) ? MISSING : readable(field, found);
  }

  // A window that runs past midnight belongs to the day on which it starts.
  function during(nanoseconds, { days = DAYS, from, to, zone }) {
    const options = { timeZone: zone, weekday: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
    const milliseconds = Number(nanoseconds / MILLION) - (nanoseconds % MILLION < 0 ? 1 : 0);
    const parts = new Intl.DateTimeFormat("en-US", options).formatToParts(milliseconds);
    const { weekday, hour, minute } = Object.fromEntries(parts.map(({ type, value }) => [type, value]));
    const [day, wall] = [weekday.toLowerCase(), `${hour}:${minute}`];
    const started = days.includes(day) && wall >= from;
    return from < to ? started && wall < to : started || (days.includes(DAYS.at(DAYS.indexOf(day) - 1)) && wall < to);
  }

  // An IP address as a number, or undefined. An IPv4 address is the same as its IPv6 form ::ffff:a.b.c.d.
  function address(text) {
    const pieces = (text.includes(":") ? text : `::ffff:${text}`).split(":");
    const last = pieces[pieces.length - 1];
    const octets = last.split(".").map(Number);
    if (octets.length === 4 && octets.map((octet) => octet & 255).join(".") === last) {
      pieces.splice(-1, 1, ...[0, 2].map((at) => (octets[at] * 256 + octets[at + 1]).toString(16)));
    } else if (!text.includes(":")) return undefined;
    const halves = pieces.join(":").split("::");
    const [head, tail = []] = halves.map((half) => (half === "" ? [] : half.split(":")));
    const zeros = 8 - head.length - tail.length;
    if (halves.length === 1 ? zeros !== 0 : halves.length > 2 || zeros < 1) return undefined;
    const groups = [...head, ...Array(zeros).fill("0"), ...tail];
    if (!groups.every((group) => /^[0-9a-f]{1,4}$/i.test(group))) return undefined;
    return BigInt(`0x${groups.map((group) => group.padStart(4, "0")).join("")}`);
  }

  function inRanges(text, ranges) {
    const found = address(text);
    if (found === undefined) return UNKNOWN;
    return ranges.some((range) => {
      const [start, length] = range.split("/");
      const hosts = BigInt(length === undefined ? 0 : (start.includes(":") ? 128 : 32) - Number(length));
      return address(start) >> hosts === found >> hosts;
    });
  }

  const operators = {
    is: (value, other) => value === other,
    is_not: (value, other) => value !== other,
    less_than: (value, other) => value < other,
    at_most: (value, other) => value <= other,
    more_than: (value, other) => value > other,
    at_least: (value, other) => value >= other,
    between: (value, [low, high]) => low <= value && value <= high,
    one_of: (value, values) => values.includes(value),
    none_of: (value, values) => !values.includes(value),
    contains: (text, part) => text.includes(part),
    contains_any: (text, parts) => parts.some((part) => text.includes(part)),
    starts_with: (text, part) => text.startsWith(part),
    ends_with: (text, part) => text.endsWith(part),
    has_any: (items, values) => items.some((item) => values.includes(item)),
    has_all: (items, values) => values.every((value) => items.includes(value)),
    has_none: (items, values) => !items.some((item) => values.includes(item)),
    only: (items, values) => items.every((item) => values.includes(item)),
    in_ip_range: inRanges,
  };

  function test({ field: path, op, value, list, other }, data) {
    const field = declared.get(path);
    const reading = read(field, data);
    if (reading === UNREADABLE) return UNKNOWN;
    if (op === "is_present" || op === "is_missing") return (reading === MISSING) === (op === "is_missing");
    if (reading === MISSING) return UNKNOWN;
    if (op === "during") return during(reading, value);
    if (other === undefined) {
      const written = list === undefined ? value : named.get(list);
      const constant = (one) => scalar(field, one);
      return operators[op](reading, Array.isArray(written) ? written.map(constant) : constant(written));
    }
    const second = declared.get(other);
    const sides = [reading, read(second, data)];
    if (sides[1] === MISSING || sides[1] === UNREADABLE) return UNKNOWN;
    const lowered = (side) => (Array.isArray(side) ? side.map(lower) : lower(side));
    return operators[op](...(field.ignore_case || second.ignore_case ? sides.map(lowered) : sides));
  }

  function truth(condition, data) {
    const { all, any, not } = condition;
    if (not) {
      const inner = truth(not, data);
      return inner === UNKNOWN ? UNKNOWN : !inner;
    }
    if (!all && !any) return test(condition, data);
    const [truths, settles] = [(all || any).map((part) => truth(part, data)), !all];
    if (truths.includes(settles)) return settles;
    return truths.includes(UNKNOWN) ? UNKNOWN : !settles;
  }

  // JSON Merge Patch.
  function merge(data, patch) {
    if (!isObject(patch)) return patch;
    const merged = new Map(isObject(data) ? Object.entries(data) : []);
    for (const [key, value] of Object.entries(patch)) {
      if (value === null) merged.delete(key);
      else if (value !== undefined) merged.set(key, merge(merged.get(key), value));
    }
    return Object.fromEntries(merged);
  }

  const merged = (data, sent) => (sent && !isAbsent(sent.data) ? merge(data, sent.data) : data);

  // The name is compared here too, because state charts also match events by prefix or wildcard.
  function judge({ event, human, when = { all: [] } }, data, name, sent) {
    if (name !== event || (human && !(sent && sent.human === true))) return false;
    const next = merged(data, sent);
    return isObject(next) ? truth(when, next) : UNKNOWN;
  }

  return {
    merged,
    takes: (...question) => judge(...question) === true,
    // An unknown guard refuses the event, so no later transition may be tried.
    doubts: (...question) => judge(...question) === UNKNOWN,
  };
}
