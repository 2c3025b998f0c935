/** Of the JSON that commands print. A release may add fields without raising it. */
export const JSON_VERSION = 1;

/** Writes one JSON object in pieces, each entry of a long list or map on a line. Every call returns the next piece. */
export class JsonWriter {
  private fieldLead = "{";
  private entryLead = "";
  private closer = "";

  fields(values: object, indent = 0): string {
    const textOf = (value: unknown): string => JSON.stringify(value, null, indent).replaceAll("\n", "\n  ");
    return Object.entries(values)
      .map(([key, value]) => this.key(key) + textOf(value))
      .join("");
  }

  /** The list or map ends at the next field. */
  open(key: string, bracket: "[" | "{"): string {
    const text = this.key(key) + bracket;
    this.closer = bracket === "[" ? "]" : "}";
    return text;
  }

  entry(value: unknown, key?: string): string {
    const text = `${this.entryLead}\n    ${key === undefined ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value)}`;
    this.entryLead = ",";
    return text;
  }

  /** Call right after `fields`. */
  end(): string {
    return "\n}\n";
  }

  private key(key: string): string {
    const text = `${this.entryLead && "\n  "}${this.closer}${this.fieldLead}\n  ${JSON.stringify(key)}: `;
    [this.fieldLead, this.entryLead, this.closer] = [",", "", ""];
    return text;
  }
}
