// Keeps a marker's work in the browser's localStorage, and writes it as a CSV.
//
// An *entry* is one mark or one comment: {lab, id, name, item, kind, text, time, answers, digest}. It
// gains `marker` when it is saved. Each has a key of its own, so two tabs never write over each other.
'use strict';
const {class: classId, path: pathId} = document.currentScript.dataset;
const PREFIX = `cpu-labs 2 ${classId} `;
const kept = new Map();
let storageFails = false;

function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? undefined;
  } catch { /* store() notices. */ }
}

function store(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    storageFails = true;
  }
}

// `undefined` removes it.
function keep(key, value) {
  kept.set(key, value);
  store(PREFIX + key, value);
}

const reread = key => key?.startsWith(PREFIX) && kept.set(key.slice(PREFIX.length), stored(key));
try { Object.keys(localStorage).forEach(reread); } catch { storageFails = true; }

const entryKey = ({lab, id, kind, item}) => `${lab} ${id} ${kind} ${item}`;
const entries = () => [...kept.values()].filter(value => value?.kind);
const unsaved = () => entries().filter(entry => !entry.marker);

// Format 1 kept all the work in one value, under the path of the class's folder:
// {marker, tag, rows: {'LAB ID': {name, key, marks: {ITEM: TEXT}, comments: {ITEM: TEXT}}}}.
// Two classes may have had that path, so the first to take the work is noted. It is never deleted.
const format1 = stored('cpu-labs marks ' + pathId), OWNER = 'cpu-labs 2 owner of ' + pathId;
const format1Entries = Object.entries(format1?.rows ?? {}).flatMap(([place, row]) => {
  const [lab, id] = place.split(' '), answers = row.key.split('-')[2];
  return ['mark', 'comment'].flatMap(kind => Object.entries(row[kind + 's'])
    .map(([item, text]) => ({lab, id, name: row.name, item, kind, text, time: '', answers})));
});

function takeFormat1() {
  store(OWNER, classId);
  for (const entry of format1Entries) {
    const own = kept.get(entryKey(entry));
    if (!own || (!own.time && own.text !== entry.text)) keep(entryKey(entry), entry);
  }
  // Its files had this name, and `grade` must know that they are the same marker's.
  if (!kept.get('marker')) keep('marker', format1.marker || format1.tag);
}

// An apostrophe keeps a spreadsheet from running a cell as a formula; `grade` takes it off.
const csvCell = text => '"' + text.replace(/^(?=[' ]*[=+\-@\t])/, "'").replaceAll('"', '""') + '"';

// All that is unsaved, and all for the given labs, so that saving again replaces a lost download.
function savedCsv(marker, labs) {
  const rows = entries().filter(entry => !entry.marker || labs.includes(entry.lab)).map(entry => {
    if (!entry.marker) keep(entryKey(entry), entry = {...entry, marker});
    const cell = kind => entry.kind !== kind ? '' : entry.text.trim() || '(cleared)';
    return [classId, entry.name, entry.lab, entry.item, cell('mark'), cell('comment'), entry.marker,
      entry.time, `v2-${entry.id}-${entry.answers}`, entry.digest ?? ''];
  });
  const header = 'class,student,lab,item,mark,comment,marker,time,key,digest\n';
  return '\uFEFF' + header + rows.map(cells => cells.map(csvCell).join(',') + '\n').join('');
}
