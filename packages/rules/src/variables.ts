/** The first `${NAME}` in `text`, with the advice for it. Nothing in a rules file is read from the environment. */
export function variableAdvice(text: string): string | undefined {
  const variable = /(?<!\$)\$\{[^{}\n]{1,100}\}/.exec(text)?.[0];
  return (
    variable &&
    `${variable} is not filled in from the environment. Write the value itself, ` +
      'fill in the file first with a tool such as envsubst, or set this rule in code. ' +
      `For the text itself, write $${variable}.`
  );
}

/** `$${` stands for a literal `${`, as in Compose and Terraform files. */
export function unescapeVariables(text: string): string {
  return text.replace(/\$(?=\$\{)/g, '');
}
