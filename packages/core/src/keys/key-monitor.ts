const REQUESTS_BEFORE_WARNING = 1000;

/** Watches the values of one part of a rule's key, and warns once if they cannot tell clients apart. */
export class KeyMonitor {
  private everPresent = false;
  private absences = 0;
  private sawObject = false;

  /** `subject` names the key and its rule, and `advice` says what to check if the key is never present. */
  constructor(
    private readonly subject: string,
    private readonly advice: string,
    private readonly warn: (code: string, message: string) => void,
  ) {}

  present(): void {
    this.everPresent = true;
  }

  absent(): void {
    if (this.everPresent || ++this.absences !== REQUESTS_BEFORE_WARNING) return;
    this.warn(
      'KEY_NEVER_PRESENT',
      `${this.subject} was missing from all of its first 1,000 requests, ` +
        `so the client's address was counted in its place. ${this.advice}`,
    );
  }

  object(): void {
    this.everPresent = true;
    if (this.sawObject) return;
    this.sawObject = true;
    this.warn(
      'KEY_NOT_TEXT',
      `${this.subject} gave an object, so the client's address was counted in its place. ` +
        'Give text or a number, such as user.id. If the value comes from the request, validate it in your handler.',
    );
  }
}
