import { quoted } from '../table-name';
import { hookedSearchPath, type Pool } from './pool';
import { codeOf, type Session } from './session';
import { textLiteral } from './text';

/** What a process meets when another has just created the table. */
const CREATED_MEANWHILE = ['42P07', '42710', '23505'];
/** Any number that all processes agree on. */
const CREATION_LOCK = 7_406_147_201_953;

export interface Table {
  /** Quoted, and with its schema, so that no search path has a say. */
  readonly name: string;
  /** Whether the database can hold every character. */
  readonly unicode: boolean;
  readonly onLinux: boolean;
}

interface Survey {
  readonly found: string | undefined;
  /** The table that the connection's own search path leads to. */
  readonly seen: string | undefined;
  /** The quoted schema in which to create it. */
  readonly schema: string | undefined;
  readonly server: Omit<Table, 'name'>;
}

function fullNameWhere(condition: string): string {
  return `(SELECT format('%I.%I', nspname, relname) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
           WHERE ${condition} ORDER BY c.oid LIMIT 1)`;
}

function definitionOf(table: string): string[] {
  return [
    `CREATE TABLE ${table} (
       id uuid PRIMARY KEY,
       format smallint NOT NULL,
       rule text NOT NULL,
       algorithm text NOT NULL,
       key text NOT NULL,
       state text NOT NULL,
       blocked_until bigint NOT NULL,
       expires_at bigint NOT NULL
     ) WITH (fillfactor = 70)`,
    `CREATE INDEX ON ${table} (expires_at)`,
    `CREATE INDEX ON ${table} (id) WHERE blocked_until > 0`,
  ];
}

/** Default privileges may give a new table to the roles of a host's public API. */
function revokePublicAccess(table: string): string {
  return `DO ${textLiteral(`DECLARE api name; BEGIN
    REVOKE ALL ON ${table} FROM PUBLIC;
    FOR api IN SELECT rolname FROM pg_roles WHERE rolname IN ('anon', 'authenticated') AND rolname <> current_user LOOP
      EXECUTE format('REVOKE ALL ON %s FROM %I', ${textLiteral(table)}, api);
    END LOOP;
  END`)}`;
}

/**
 * Finds or creates the table. A name with no schema is looked up on the search path that a new connection of the pool
 * has, because the app may have left a tenant's path on the connection that we get.
 */
export class TableFinder {
  private table: Table | undefined;
  /** The statement that sets the search path of a new connection. */
  private homePath: string | undefined;

  constructor(
    private readonly pool: Pool,
    private readonly given: string,
  ) {}

  get known(): Table | undefined {
    return this.table;
  }

  /** For when it has been dropped. */
  forget(): void {
    this.table = undefined;
  }

  /** Answers nothing if there is no table and `create` is false, or if another process has just created it. */
  async find(session: Session, create: boolean): Promise<Table | undefined> {
    let survey = await this.survey(session, session.begin, ['COMMIT']);
    if (survey.found === undefined && create) {
      // Processes take turns, because they may have different schemas in mind.
      survey = await this.survey(
        session,
        [...session.begin, `SELECT pg_advisory_xact_lock(${CREATION_LOCK})`],
        [],
      );
      if (survey.found === undefined) await this.create(session, survey);
      else await session.run('COMMIT');
      survey = await this.survey(session, session.begin, ['COMMIT']);
    }
    if (survey.found !== undefined) this.table = { name: survey.found, ...survey.server };
    return this.table;
  }

  private async survey(session: Session, before: string[], after: string[]): Promise<Survey> {
    const qualified = this.given.includes('.');
    const onPath = fullNameWhere(`c.oid = to_regclass('${quoted(this.given)}')`);
    // A user who may create no table on that path uses the oldest one of this name that it may write to.
    const elsewhere = fullNameWhere(`relname = '${this.given}' AND relkind = 'r' AND relpersistence <> 't'
      AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'UPDATE')`);
    const creatable = `(SELECT quote_ident(nspname) FROM pg_namespace
      WHERE nspname = current_schema() AND has_schema_privilege(oid, 'CREATE'))`;
    const look = `SELECT ${onPath}, ${creatable}, current_setting('search_path'), ${elsewhere}, current_setting('server_encoding'), version()`;
    const home = this.homePath ?? 'SET LOCAL search_path TO DEFAULT';
    const results = (await session.run(...before, look, home, look, ...after)).slice(before.length);
    const [seen, ownSchema, ownPath] = results[0]!.rows[0]!;
    const [atHome, homeSchema, path, oldest, encoding, version] = results[2]!.rows[0]!;
    if (!qualified && this.homePath === undefined && ownPath !== path && after.length > 0) {
      const hooked = await session.patiently(() => hookedSearchPath(this.pool));
      this.homePath =
        hooked === undefined ? home : `SELECT set_config('search_path', ${textLiteral(hooked)}, true)`;
      if (hooked !== undefined) return this.survey(session, before, after);
    }
    return {
      found: atHome ?? (homeSchema === null ? oldest : null) ?? undefined,
      seen: seen ?? undefined,
      schema: qualified ? undefined : (homeSchema ?? ownSchema ?? undefined),
      server: { unicode: encoding === 'UTF8', onLinux: version!.includes('linux') },
    };
  }

  private async create(session: Session, { seen, schema }: Survey): Promise<void> {
    const name = schema === undefined ? quoted(this.given) : `${schema}.${quoted(this.given)}`;
    // A table in a tenant's schema stays in use. The view leads every other process to it.
    const statements =
      seen === undefined ? definitionOf(name) : [`CREATE VIEW ${name} AS SELECT * FROM ${seen}`];
    try {
      await session.patiently(() => session.run(...statements, revokePublicAccess(name), 'COMMIT'));
    } catch (error) {
      if (!CREATED_MEANWHILE.includes(codeOf(error) ?? '')) throw error;
      // A type of the same name gives the same error.
      const check = await session.run('ROLLBACK', `SELECT to_regclass(${textLiteral(name)})`);
      if (check[1]!.rows[0]![0] === null) throw error;
    }
  }
}
