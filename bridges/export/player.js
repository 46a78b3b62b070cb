// Makes a spec of each of `cases`. A step has the requests that the harness once sent to the agent,
// and the answer that the model accepted. If it is `open`, the contract allows other answers too.

/**
 * A line of an answer, with the case's own names.
 * @type {(line: string, names: string[]) => string}
 */
function explain(line, names) {
  const [first, verb, ...fields] = line.split(" ");
  if (first === "count") return `${names[verb]} has count ${fields[0]}`;
  if (first === "dying") return `${verb < 0 ? "a callback" : `the -dealloc of ${names[verb]}`} runs on ${fields[0]}`;
  if (first === "population") return `the number of fixtures changes by ${verb}`;
  if (verb === "made" || verb === "deallocated") return `${names[fields[0]]} is ${verb} on ${first}`;
  if (verb === "replied") {
    return `the script ${fields[0] < 2 ? "returns" : "throws"} (status ${fields[0]}, ${fields[1]}, ${names[fields[2]] ?? "nil"})`;
  }
  if (verb === "threw") return `an override throws ${fields.join(" ")}`;
  if (verb === "called") {
    return `${["finalization callback", "timer", "released-access event"][fields[1]]} ${fields[2]} runs on ${first}`;
  }
  const [, , name, serial, , hasValue, value, , link, inMap, inSet] = fields.map(Number);
  const facts = [hasValue && `value ${value}`, link && `a link to #${link}`, inMap && "a WeakMap entry", inSet && "a WeakSet entry"];
  return `${names[name]} is seen on ${first} as wrapper #${serial}, with ${facts.filter(Boolean).join(", ") || "nothing"}`;
}

/**
 * @param {{failure: string, steps: Record<string, any>[]}} program
 * @param {string[]} names
 * @param {string} divergence As the fixture library's Channel gives it.
 * @returns {{wrong?: string, unchecked?: string}} What went wrong, or why it cannot be told.
 */
function judge({ failure, steps }, names, divergence) {
  if (!divergence) return { wrong: failure }; // If the recorded run broke a check, this one did the same.
  const [index, ...found] = divergence.split("\n").filter(Boolean);
  const { line, answer, open } = steps[index];
  if (open) return { unchecked: `\`${line}\` took another course than was recorded, as it may, so the rest was not checked` };
  if (failure && Number(index) === steps.length - 1) return { wrong: "" };
  const only = (these, those) => these.filter((each) => !those.includes(each)).map((each) => explain(each, names));
  const [expected, instead] = [only(answer, found), only(found, answer)].map((lines) => lines.join("; ") || "no change");
  return { wrong: `after \`${line}\`, expected: ${expected}. Found: ${instead}` };
}

const ownAdapter = makeAdapter({});
const mode = ownAdapter.mode?.() ?? "resurrecting/extended"; // A runtime without modes has only this one.

/**
 * @param {Record<string, any>} exported One of `cases`.
 * @param {(verdict: ReturnType<typeof judge>) => void} conclude
 */
function playCase({ names, needsLibrary, programs }, conclude) {
  const program = programs.find(({ modes }) => modes.includes(mode));
  if (!program) return conclude({ unchecked: "The case is not for this mode" });
  const hasLibrary = globalThis.FuzzLink !== undefined;
  if (needsLibrary && !hasLibrary) return conclude({ unchecked: "The case needs bridgefuzz's fixture library" });

  const adapter = hasLibrary ? ownAdapter : standIn(ownAdapter, program.steps);
  const workerScript = () => FuzzLink.save(`(${makeAgent})((${makeAdapter})({})).attend();`);
  const agent = makeAgent(adapter, workerScript, () => conclude(judge(program, names, adapter.FuzzLink.divergence())));
  const script = program.steps.map(({ requests, answer }) => `${requests.join("\n")}\n=${answer.join(";")}\n`).join("");
  // With an empty young generation, no collection comes but those of the case.
  setTimeout(() => {
    adapter.collect();
    setTimeout(() => agent.rehearse(script), 0);
  }, 0);
}

for (const exported of cases) {
  const { title, leftOut, programs } = exported;
  if (leftOut.length > 0) it(`${title} is exported in full`, () => pending(`Left out: ${leftOut.join("; ")}`));
  if (programs.length === 0) continue;

  // pending() works by throwing, so it cannot be called from the callback that ends the case.
  describe(title, function () {
    let verdict = { wrong: "the case did not end" };
    beforeEach(function (done) {
      playCase(exported, (reached) => {
        verdict = reached;
        done();
      });
    }, 60000);
    it(`does what the model expects in ${mode}`, function () {
      if (verdict.unchecked) pending(verdict.unchecked);
      expect(verdict.wrong).toBe("");
    });
  });
}
