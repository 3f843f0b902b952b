// Reads and writes through Node's pg, which finds the server in the PG* variables.
const { readFileSync } = require('node:fs');
const { Client } = require('pg');

async function main(client) {
  const show = async (query, values) =>
    console.log(JSON.stringify((await client.query(query, values)).rows));

  await show(
    'SELECT departed, destination, delay FROM air.flights' +
      ' WHERE origin = $1 AND departed >= $2 ORDER BY departed LIMIT $3',
    ['SFO', new Date('2001-01-08T18:00Z'), 1]);
  for (const origins of [['SFO'], ['ORD', 'BOS']]) {
    await show(
      { name: 'count', text: 'SELECT COUNT(*) FROM air.flights WHERE origin = ANY($1)' }, [origins]);
  }
  await client.query('SELECT COUNT(*) FROM air.flights').catch(error => console.log(error.code));

  await client.query('CREATE TABLE visits (id INT PRIMARY KEY, tags TEXT[], ok BOOLEAN)');
  await show('INSERT INTO visits VALUES ($1, $2, $3) RETURNING *', [1, ['a,b', '"'], true]);
  await client.query('INSERT INTO visits (id) VALUES (1)').catch(error => console.log(error.code));
  await client.query('DROP TABLE visits');
}

const { PGHOST: host, PGSSLROOTCERT: certificate } = process.env;
const client = new Client({ ssl: certificate ? { host, ca: readFileSync(certificate) } : false });
client.connect().then(() => main(client)).finally(() => client.end());
