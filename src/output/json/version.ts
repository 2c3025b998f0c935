/** Of the JSON that commands print. A release may add fields without raising it. */
export const JSON_VERSION = 1;
