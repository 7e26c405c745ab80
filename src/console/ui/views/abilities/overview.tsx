import type { Finding } from '../../../../authoring/lint/model.js';
import type { Output } from '../../api.js';
import { counted, sentence } from '../../format.js';
import { Badge } from '../../parts/badges.js';
import { FindingRemark } from '../../parts/finding.js';
import { Json } from '../../parts/json.js';
import { Facts, Panel } from '../../parts/layout.js';

export function Overview({
  ability,
  findings,
}: {
  ability: Output<'ability'>;
  findings: readonly Finding[];
}) {
  const { card, access, location, profiles } = ability;
  const seeing = profiles.filter(({ visible }) => visible);
  return (
    <>
      <p class="purpose">{card.purpose || 'It has no description.'}</p>
      <Facts
        facts={{
          'Use when': card.useWhen.join(' '),
          'Avoid when': card.avoidWhen.join(' '),
          'Side effects': card.sideEffects.join(' '),
          Effect: sentence(`${ability.effect}, ${ability.effectReason}`),
          Confirmation: sentence(ability.confirmation || 'not needed'),
          Access: sentence(`${access.access}: ${access.evidence}`),
          Plugin: ability.plugin,
          Groups: ability.groups.join(', '),
          'Tool name': <code>{ability.tool}</code>,
          'Defined at': location && <code>{`${location.file}:${location.line}`}</code>,
          'In profiles':
            seeing.length > 0 ? seeing.map(({ name }) => <Badge key={name}>{name}</Badge>) : 'None',
        }}
      />
      {findings.length > 0 && (
        <Panel title="Lint findings" aside="Open one for its fix">
          <div class="remarks">
            {findings.map((finding) => (
              <FindingRemark key={finding.rule} finding={finding} />
            ))}
          </div>
        </Panel>
      )}
      <Panel
        title="What an agent reads"
        aside={`describe_abilities · ${counted(ability.describedTokens, 'token')}`}
      >
        <Json value={ability.described} />
      </Panel>
    </>
  );
}
