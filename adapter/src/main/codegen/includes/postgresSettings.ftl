<#-- SET, RESET and SHOW in a session over PostgreSQL's protocol. -->

JAVACODE boolean isSettingStatement() {
    final int next = getToken(2).kind;
    return getToken(1).kind == SET || getToken(1).kind == RESET
        || (getToken(1).kind == SHOW
            && next != ALL && next != KEYSPACES && next != TABLES && next != CREATE);
}

SqlStatement PostgresSettingStatement() :
{
    boolean local = false;
    final String name;
    final SqlStatement change;
}
{
    LOOKAHEAD(1) <SHOW> name = PostgresSettingName() { return SettingSyntax.show(name); }
|
    LOOKAHEAD(1) <RESET>
    (
        LOOKAHEAD(1) <ALL> { return new SqlStatement.ResetAll(); }
    |   name = PostgresSettingName() { return new SqlStatement.SetParameter(name, null); }
    )
|
    LOOKAHEAD(1) <SET>
    [
        LOOKAHEAD({ getToken(1).kind == LOCAL
            || (getToken(1).kind == SESSION && getToken(2).kind != AUTHORIZATION) })
        ( <LOCAL> { local = true; } | <SESSION> )
    ]
    change = PostgresAssignment()
    { return local ? new SqlStatement.SetLocal(change) : change; }
}

JAVACODE SqlStatement PostgresAssignment() {
    final int first = getToken(1).kind;
    if (first == CONSTRAINTS) {
        throw SqlState.UNSUPPORTED.error("SET CONSTRAINTS is not supported");
    }
    final String name = PostgresSettingName();
    final boolean isKeyword =
        first == TIME || first == SCHEMA || first == NAMES || first == ROLE || first == SESSION;
    if (!isKeyword || getToken(1).kind == EQ || getToken(1).kind == TO) {
        PostgresEqualsOrTo();
    }
    if (name.equals("timezone")) {
        return RingZoneValue();
    }
    return Property.find(name).isPresent()
        ? RingPropertyValue(Property.ofSession(name))
        : PostgresValues(name);
}

void PostgresEqualsOrTo() :
{
}
{
    <EQ> | <TO>
}

String PostgresSettingName() :
{
    String name;
    String part;
}
{
    LOOKAHEAD(2) <TIME> <ZONE> { return "timezone"; }
|   LOOKAHEAD(2) <SESSION> <AUTHORIZATION> { return "session_authorization"; }
|   LOOKAHEAD(1) <SCHEMA> { return "search_path"; }
|   LOOKAHEAD(1) <NAMES> { return "client_encoding"; }
|
    name = Identifier() ( LOOKAHEAD(1) <DOT> part = Identifier() { name += "." + part; } )*
    {
        name = name.toLowerCase(Locale.ROOT);
        // At once, so that no syntax error quotes the value of a password.
        if (Property.find(name).isPresent()) {
            Property.ofSession(name);
        }
        return name;
    }
}

SqlStatement PostgresValues(String name) :
{
    final List<String> items = new ArrayList<String>();
}
{
    LOOKAHEAD(1) <DEFAULT_> { return new SqlStatement.SetParameter(name, null); }
|
    PostgresValue(items) ( LOOKAHEAD(1) <COMMA> PostgresValue(items) )*
    { return SettingSyntax.setParameter(name, items); }
}

void PostgresValue(List<String> items) :
{
    String sign = "";
    final String text;
}
{
    LOOKAHEAD(1) ( <TRUE> | <FALSE> | <ON> ) { items.add(unquotedIdentifier()); }
|
    LOOKAHEAD(1)
    [ <PLUS> | <MINUS> { sign = "-"; } ] ( <UNSIGNED_INTEGER_LITERAL> | <DECIMAL_NUMERIC_LITERAL> )
    { items.add(sign + token.image); }
|
    LOOKAHEAD(1) <QUOTED_STRING> { items.add(SqlParserUtil.parseString(token.image)); }
|
    text = Identifier() { items.add(text); }
}
