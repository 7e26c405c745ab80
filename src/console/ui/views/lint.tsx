import { SEVERITIES } from '../../../authoring/lint/model.js';
import type { Output } from '../api.js';
import { useConsole, useRead } from '../data.js';
import { matcher, number } from '../format.js';
import { AbilityLink, SEVERITY_TONES } from '../parts/badges.js';
import { SearchBox, Select, usePaged } from '../parts/controls.js';
import { Empty, Loaded } from '../parts/feedback.js';
import { FindingRemark } from '../parts/finding.js';
import { Figures, Page } from '../parts/layout.js';
import { type Params, setParams } from '../route.js';

const ABILITIES_AT_ONCE = 40;
/** An ability with one of these findings has no page to link to. */
const UNLISTED = ['not-registered', 'hidden-from-rest'];
const TITLES = { error: 'Errors', warning: 'Warnings', note: 'Notes' };

export function Lint({ params }: { params: Params }) {
  const reading = useRead('findings', { site: useConsole().viewpoint.site });
  return (
    <Page title="Lint" lead="What breaks clients or misleads agents. Open a finding for its fix in PHP.">
      <Loaded reading={reading} waiting="Checking every ability…">
        {(report) => <Report report={report} filters={params} />}
      </Loaded>
    </Page>
  );
}

function Report({ report, filters }: { report: Output<'findings'>; filters: Params }) {
  const { abilities, counts, findings } = report;
  const { text = '', severity, rule } = filters;
  const matches = matcher(text);
  const matching = findings
    .filter((finding) => (!severity || finding.severity === severity) && (!rule || finding.rule === rule))
    .filter(({ ability }) => matches(ability))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const [shown, more] = usePaged([...Map.groupBy(matching, ({ ability }) => ability)], ABILITIES_AT_ONCE, {
    rememberAs: 'lint',
  });
  const rules = [...Map.groupBy(findings, (finding) => finding.rule)]
    .map(([id, { length }]) => [id, `${id} (${number(length)})`] as const)
    .sort();
  return (
    <>
      <Figures
        figures={[
          { label: 'Abilities checked', value: number(abilities) },
          ...SEVERITIES.map((each) => ({
            label: TITLES[each],
            value: number(counts[each]),
            tone: counts[each] > 0 ? SEVERITY_TONES[each] : undefined,
          })),
        ]}
      />
      <div class="toolbar">
        <SearchBox label="Filter by ability" value={text} onInput={(typed) => setParams({ text: typed })} />
        <Select
          label="Severity"
          any="Any severity"
          value={severity}
          options={SEVERITIES}
          onChange={(chosen) => setParams({ severity: chosen })}
        />
        <Select
          label="Rule"
          any="Any rule"
          value={rule}
          options={rules}
          onChange={(chosen) => setParams({ rule: chosen })}
        />
      </div>
      <div class="panel">
        {shown.map(([name, own]) => (
          <article key={name} class="linted" aria-label={name}>
            <div>
              {own.some((finding) => UNLISTED.includes(finding.rule)) ? (
                <span class="name">{name}</span>
              ) : (
                <AbilityLink name={name} />
              )}
            </div>
            <div class="remarks">
              {own.map((finding) => (
                <FindingRemark key={finding.rule} finding={finding} />
              ))}
            </div>
          </article>
        ))}
        {more}
        {matching.length === 0 && (
          <Empty title={findings.length > 0 ? 'No finding matches' : 'Nothing to mend'} />
        )}
      </div>
    </>
  );
}
