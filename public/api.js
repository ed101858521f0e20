// Draws the OpenAPI document. All of its text goes into the page as text.

function make(tag, attributes, ...children) {
  const element = Object.assign(document.createElement(tag), attributes);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Descriptions mark code with backticks. */
const prose = (text = "") => text.split("`").map((part, place) => (place % 2 ? make("code", {}, part) : part));

const between = (parts, separator) => parts.flatMap((part, place) => (place ? [separator, part] : [part]));

const choicesOf = (schema) => schema.oneOf ?? schema.anyOf;

/** A schema in a few words, with a link to each named one. */
function brief(schema) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    return make("a", { className: "link", href: `#type-${name}` }, name);
  }
  if (schema.enum || "const" in schema) {
    const values = (schema.enum ?? [schema.const]).map((value) => make("code", {}, JSON.stringify(value)));
    return between(values, ", ");
  }
  if (choicesOf(schema)) {
    return between(choicesOf(schema).map(brief), " or ");
  }
  const word = (type) => {
    if (type === "array" && schema.items) {
      return ["array of ", brief(Object(schema.items))];
    }
    if (type === "object" && schema.additionalProperties?.$ref) {
      return ["object of ", brief(schema.additionalProperties)];
    }
    return type === "string" && schema.format ? schema.format : type;
  };
  return between([schema.type ?? "any"].flat().map(word), " or ");
}

function table(rows) {
  const row = ({ name, required, schema, description = schema.description }) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, make("code", {}, name), required && make("small", {}, " required")),
      make("td", {}, brief(schema)),
      make("td", { className: "muted" }, prose(description)),
    );
  return rows.length > 0 && make("table", {}, make("tbody", {}, rows.map(row)));
}

/** A schema's own keys, and those of each of its alternatives. */
function spelledOut(schema) {
  const keys = Object.entries(schema.properties ?? {});
  const required = schema.required ?? [];
  const own = table(keys.map(([name, inner]) => ({ name, required: required.includes(name), schema: Object(inner) })));
  const choices = (choicesOf(schema) ?? []).map((choice) => {
    const [title, about] = [choice.title && make("b", {}, choice.title), make("small", {}, prose(choice.description))];
    return make("div", { className: "choice" }, title, spelledOut(choice), about);
  });
  return own || choices.length ? [own, choices.length > 0 && make("h4", {}, "One of"), choices] : brief(schema);
}

function content(types = {}) {
  const each = ([type, { schema }]) => (schema instanceof Object ? spelledOut(schema) : make("code", {}, type));
  return Object.entries(types).map(each);
}

const verb = (method) => make("span", { className: `badge ${method === "get" ? "delegate" : "accent"}` }, method);

function operation({ method, path, operationId, summary, security, parameters, requestBody, responses }) {
  const roles = security.flatMap(({ token }) => token);
  const answer = ([status, { description, content: types }]) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, status === "default" ? "other" : status),
      make("td", { className: "muted" }, prose(description), make("div", {}, content(types))),
    );
  return make(
    "section",
    { className: "card", id: operationId },
    make("h3", { className: "row" }, verb(method), make("code", {}, path)),
    make("p", {}, summary, ". ", make("small", {}, roles.length ? `Role: ${roles.join(" or ")}` : "Open to all")),
    parameters.length > 0 && [make("h4", {}, "Parameters"), table(parameters)],
    requestBody && [make("h4", {}, "Body"), make("div", {}, content(requestBody.content))],
    make("h4", {}, "Answers"),
    make("table", { className: "answers" }, make("tbody", {}, Object.entries(responses).map(answer))),
  );
}

function type([name, schema]) {
  const about = schema.description && make("p", {}, prose(schema.description));
  const body = make("div", {}, spelledOut(schema));
  return make("section", { className: "card", id: `type-${name}` }, make("h3", {}, name), about, body);
}

function draw({ tags, paths, components }) {
  const [index, main] = [document.querySelector("nav"), document.querySelector("main")];
  const all = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, rest]) => ({ method, path, ...rest })),
  );
  // The shortest path of a group is its main one.
  all.sort((one, other) => one.path.split("/").length - other.path.split("/").length);
  for (const { name } of tags) {
    const own = all.filter((route) => route.tags.includes(name));
    const link = ({ method, path, operationId }) => make("a", { href: `#${operationId}` }, verb(method), path);
    index.append(make("b", {}, name), ...own.map(link));
    main.append(make("h2", {}, name), ...own.map(operation));
  }
  index.append(make("a", { href: "#types" }, make("b", {}, "Types")));
  main.append(make("h2", { id: "types" }, "Types"), ...Object.entries(components.schemas).map(type));
}

const notice = document.getElementById("loading");
try {
  draw(await (await fetch("/api/openapi.json")).json());
  notice.remove();
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
} catch (error) {
  notice.replaceChildren("The reference could not be loaded. Check your connection and reload the page.");
  throw error;
}
