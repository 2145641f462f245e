// Redis has no `require`, and runs a script's whole text on every call. Modules that returned tables would be built
// anew each time, so they are joined here instead, once:
//
//   local parse, commit = import('records')   takes the exports of those names from an earlier module
//   local CONSUME = import('constants')       has the value written in wherever the name stands
//   export(decide, amend)                     offers these locals to later modules
//
// Each module is a block of its own, so it sees nothing that it has not imported. An import copies the value.

export type Constants = Readonly<Record<string, number | string>>;

const IMPORT = /^local ([\w, ]+) = import\('([\w-]+)'\)$/gm;
const EXPORT = /^export\(([\w, ]+)\)$/gm;
/** Strings and comments are matched too, so that no word inside them is taken for a name. */
const TOKEN = /'(?:\\.|[^'\\\n])*'|--.*|\w+/g;

const namesIn = (list: string): string[] => list.split(', ');

/** Writes in the constants that `source` imports, and drops its comments. */
export function withConstants(source: string, constants: Constants): string {
  const literals = new Map<string, string>();
  const rest = source.replace(IMPORT, (line, list: string, from: string) => {
    if (from !== 'constants') return line;
    for (const name of namesIn(list)) {
      const value = constants[name];
      if (value === undefined) throw new Error(`A Lua module imports the unknown constant ${name}.`);
      literals.set(name, JSON.stringify(value));
    }
    return '';
  });
  return rest.replace(TOKEN, (token) => (token.startsWith('--') ? '' : (literals.get(token) ?? token)));
}

/** Joins modules into one script, which runs them in the order given. */
export function link(modules: Readonly<Record<string, string>>): string {
  const exported = new Set<string>();
  const blocks = Object.entries(modules).map(([module, source]) => {
    const declarations: string[] = [];
    const body = source
      .replace(EXPORT, (_, list: string) => {
        const variables = namesIn(list).map((name) => variableFor(module, name));
        for (const variable of variables) exported.add(variable);
        declarations.push(`local ${variables.join(', ')}\n`);
        return `${variables.join(', ')} = ${list}`;
      })
      .replace(IMPORT, (_, list: string, from: string) => {
        const missing = namesIn(list).find((name) => !exported.has(variableFor(from, name)));
        if (missing !== undefined)
          throw new Error(`The Lua module ${module} imports ${missing}, which ${from} has not exported.`);
        const variables = namesIn(list).map((name) => variableFor(from, name));
        return `local ${list} = ${variables.join(', ')}`;
      });
    return `${declarations.join('')}do\n${body}\nend\n`;
  });
  return blocks.join('');
}

function variableFor(module: string, name: string): string {
  return `${module.replaceAll('-', '_')}__${name}`;
}
