// What the page says of stored rules: their versions, and the processes that do not run them in full.
import type { VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { counted, formatCount } from 'rate-limiter-report/format';
import { Badge, Note, Table, Text } from 'rate-limiter-report/parts';
import type { Versions } from '../protocol';
import { lagWords, skipWords } from '../versions';
import { PageContext } from './calls';

const MOST_NAMED = 20;
const FIRST_ROWS = 5;

function Warning({ id, title, lines }: { id: string; title: string; lines: string[] }): VNode | null {
  return lines.length === 0 ? null : (
    <div id={id} class="notice delayed" role="status">
      <b>{title}</b>
      <ul>
        {lines.slice(0, MOST_NAMED).map((line) => (
          <li>
            <Text text={line} />
          </li>
        ))}
        {lines.length > MOST_NAMED && <li>and {formatCount(lines.length - MOST_NAMED)} more</li>}
      </ul>
    </div>
  );
}

export function RuleWarnings(): VNode {
  const { versions, coverage } = useContext(PageContext).overview;
  const { laggards = [], history = [] } = versions ?? {};
  return (
    <>
      <Warning
        id="lagging"
        title={`${counted(laggards.length, 'process lags', 'processes lag')} behind version ${history[0]?.version} of the rules. A process logs why it cannot take a version.`}
        lines={laggards.map(lagWords)}
      />
      <Warning id="skipped" title="Some rules are not applied." lines={skipWords(coverage.processes)} />
    </>
  );
}

export function VersionBadge({ of: { inForce, history } }: { of: Versions }): VNode {
  const isNewest = inForce !== undefined && inForce === history[0]?.version;
  return (
    <Badge tone={isNewest ? '' : 'delayed'}>
      {inForce === undefined ? 'No stored version in force' : `Rules version ${inForce}`}
    </Badge>
  );
}

export function VersionHistory({ of: { name, inForce, history, fault } }: { of: Versions }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const rows = history
    .slice(0, showsAll ? undefined : FIRST_ROWS)
    .map(({ version, createdAt, author, note }) => ({
      id: version,
      cells: [
        <span>
          <b>{version}</b> {version === inForce && <Badge tone="good">In force</Badge>}
        </span>,
        new Date(createdAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' }),
        <Text text={author} />,
        note && <Text text={note} />,
      ],
    }));
  return (
    <section id="versions" class="card">
      <h2>History of {name === undefined ? 'the stored rules' : <Text text={name} />}</h2>
      {fault !== undefined ? (
        <Note text={`The history cannot be read, so a process may lag unseen. ${fault}`} />
      ) : (
        <Note
          text={
            rows.length === 0 && 'The store has no version. Processes keep their rules until the next push.'
          }
        />
      )}
      {rows.length > 0 && <Table stacks headings={['Version', 'Pushed', 'Author', 'Note']} rows={rows} />}
      {history.length > FIRST_ROWS && (
        <button class="link" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${history.length}`}
        </button>
      )}
    </section>
  );
}
