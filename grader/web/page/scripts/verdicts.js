// A sign as well as a colour, for those who cannot tell the colours apart.
export const VERDICTS = {
  correct: { sign: "✓", label: "Correct" },
  partial: { sign: "½", label: "Partly right" },
  incorrect: { sign: "✕", label: "Not right yet" },
  invalid: { sign: "!", label: "This cannot be read" },
  blank: { sign: "", label: "Not answered" },
  review: { sign: "…", label: "For staff to mark" },
  error: { sign: "?", label: "Could not be checked" },
  readable: { sign: "=", label: "Readable" },
  unchecked: { sign: "", label: "Not checked yet" },
};
