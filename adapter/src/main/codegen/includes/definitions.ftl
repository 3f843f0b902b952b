<#-- CQL's DDL, with the standard SQL spellings beside it. -->

Definition RingDefinition() :
{
    final Definition definition;
    final TableName table;
}
{
    (
        <CREATE>
        (
            definition = RingCreateKeyspace()
        |   definition = RingCreateTable()
        |   definition = RingCreateColumnFamily()
        |   definition = RingCreateIndex()
        )
    |   <DROP> definition = RingDrop()
    |   <ALTER> definition = RingAlter()
    |   <TRUNCATE> [ <TABLE> ] table = RingTableName()
        { definition = new Definition.Truncate(table); }
    )
    { return definition; }
}

Definition RingCreateKeyspace() :
{
    final boolean ifNotExists;
    final String name;
    final Map<String, Object> given = new LinkedHashMap<String, Object>();
}
{
    ( <KEYSPACE> | <SCHEMA> ) ifNotExists = RingIfNotExists() name = Identifier()
    [ <WITH> RingOption(given) ( <AND> RingOption(given) )* ]
    { return new Definition.CreateKeyspace(name, given, ifNotExists); }
}

Definition RingAlter() :
{
    final boolean ifExists;
    final String keyspace;
    final Map<String, Object> given = new LinkedHashMap<String, Object>();
    final TableName table;
    final Definition definition;
}
{
    ( <KEYSPACE> | <SCHEMA> ) ifExists = RingIfExists() keyspace = Identifier()
    <WITH> RingOption(given) ( <AND> RingOption(given) )*
    { return new Definition.AlterKeyspace(keyspace, given, ifExists); }
|
    <TABLE> table = RingTableName()
    ( definition = RingAddColumns(table) | definition = RingDropColumns(table) )
    { return definition; }
}

Definition RingCreateTable() :
{
    final boolean ifNotExists;
    final TableName table;
    final List<Definition.ColumnSyntax> columns = new ArrayList<Definition.ColumnSyntax>();
    final List<Definition.PrimaryKey> keys = new ArrayList<Definition.PrimaryKey>();
    final List<Definition.Ordering> order = new ArrayList<Definition.Ordering>();
    final Map<String, Object> given = new LinkedHashMap<String, Object>();
}
{
    <TABLE> ifNotExists = RingIfNotExists() table = RingTableName()
    <LPAREN>
    RingTableElement(columns, keys) ( <COMMA> [ RingTableElement(columns, keys) ] )*
    <RPAREN>
    [ <WITH> RingTableOption(order, given) ( <AND> RingTableOption(order, given) )* ]
    { return new Definition.CreateTable(table, columns, keys, order, given, ifNotExists); }
}

<#-- A column family is a table whose column names and key are fixed. -->
Definition RingCreateColumnFamily() :
{
    final boolean ifNotExists;
    final TableName table;
    final TypeSyntax key;
    TypeSyntax superName = null;
    final TypeSyntax name;
    final TypeSyntax value;
    final List<Definition.Ordering> order = new ArrayList<Definition.Ordering>();
    final Map<String, Object> given = new LinkedHashMap<String, Object>();
}
{
    <COLUMN> <FAMILY> ifNotExists = RingIfNotExists() table = RingTableName()
    <LPAREN>
    <KEY> key = RingType() <COMMA>
    [ <SUPER> superName = RingType() <COMMA> ]
    <NAME> name = RingType() <COMMA>
    <VALUE> value = RingType()
    <RPAREN>
    [ <WITH> RingTableOption(order, given) ( <AND> RingTableOption(order, given) )* ]
    { return new FamilySyntax(key, superName, name, value).asTable(table, order, given, ifNotExists); }
}

Definition RingCreateIndex() :
{
    final boolean ifNotExists;
    String name = null;
    final TableName table;
    final List<String> columns = new ArrayList<String>();
    String kind = null;
    Map<String, String> given = new LinkedHashMap<String, String>();
}
{
    [ <CUSTOM> ] <INDEX> ifNotExists = RingIfNotExists() [ name = Identifier() ]
    <ON> table = RingTableName() RingNames(columns)
    [ <USING> kind = RingOptionText() ]
    [ <WITH> <OPTIONS> <EQ> given = RingOptionMap() ]
    { return new Definition.CreateIndex(name, table, columns, kind, given, ifNotExists); }
}

void RingTableElement(List<Definition.ColumnSyntax> columns, List<Definition.PrimaryKey> keys) :
{
    final List<String> partitionKey = new ArrayList<String>();
    final List<String> clustering = new ArrayList<String>();
}
{
    [ <CONSTRAINT> Identifier() ] <PRIMARY> <KEY>
    <LPAREN>
    ( RingNames(partitionKey) | RingName(partitionKey) ) ( <COMMA> RingName(clustering) )*
    <RPAREN>
    { keys.add(new Definition.PrimaryKey(partitionKey, clustering)); }
|
    RingColumn(columns)
    [
        <PRIMARY> <KEY> [ <NOT> <NULL> ] {
            partitionKey.add(columns.get(columns.size() - 1).name());
            keys.add(new Definition.PrimaryKey(partitionKey, clustering));
        }
    ]
}

void RingColumn(List<Definition.ColumnSyntax> columns) :
{
    final String name;
    final TypeSyntax type;
    boolean isStatic = false;
    boolean notNull = false;
}
{
    name = Identifier() type = RingType()
    [ <STATIC> { isStatic = true; } ]
    [ <NOT> <NULL> { notNull = true; } | <NULL> ]
    { columns.add(new Definition.ColumnSyntax(name, type, isStatic, notNull)); }
}

TypeSyntax RingType() :
{
    String name;
    final List<TypeSyntax> arguments = new ArrayList<TypeSyntax>();
    final List<Integer> sizes = new ArrayList<Integer>();
}
{
    name = RingTypeWord()
    [ <PRECISION> { name += " precision"; } | <VARYING> { name += " varying"; } ]
    [
        <LPAREN> RingSize(sizes) [ <COMMA> RingSize(sizes) ] <RPAREN>
    |
        <LT> RingTypeArgument(arguments)
        ( <COMMA> ( RingSize(sizes) | RingTypeArgument(arguments) ) )*
        <GT>
    ]
    [
        <WITH> [ <LOCAL> ] <TIME> <ZONE> { name += " with time zone"; }
    |   <WITHOUT> <TIME> <ZONE>
    ]
    { return new TypeSyntax(name, arguments, sizes); }
}

String RingTypeWord() :
{
    final String name;
}
{
    name = Identifier() { return name; }
|
    (
        <BIGINT> | <BINARY> | <BOOLEAN> | <CHAR> | <CHARACTER> | <CLOB> | <DECIMAL> | <DOUBLE>
    |   <FLOAT> | <INT> | <INTEGER> | <INTERVAL> | <NUMERIC> | <REAL> | <SET> | <SMALLINT>
    |   <TINYINT> | <VARBINARY> | <VARCHAR>
    )
    { return unquotedIdentifier(); }
}

void RingTypeArgument(List<TypeSyntax> arguments) :
{
    final TypeSyntax type;
}
{
    type = RingType() { arguments.add(type); }
}

void RingSize(List<Integer> sizes) :
{
    final int size;
}
{
    size = UnsignedIntLiteral() { sizes.add(size); }
}

void RingTableOption(List<Definition.Ordering> order, Map<String, Object> given) :
{
}
{
    <CLUSTERING> <ORDER> <BY> <LPAREN> RingOrdering(order) ( <COMMA> RingOrdering(order) )* <RPAREN>
|   <COMPACT> <STORAGE> { given.put("compact storage", ""); }
|   RingOption(given)
}

void RingOrdering(List<Definition.Ordering> order) :
{
    final String column;
    boolean descending = false;
}
{
    column = Identifier() [ <ASC> | <DESC> { descending = true; } ]
    { order.add(new Definition.Ordering(column, descending)); }
}

void RingOption(Map<String, Object> given) :
{
    final String name;
    final Object value;
}
{
    name = Identifier() <EQ> ( value = RingOptionMap() | value = RingOptionText() )
    { given.put(name, value); }
}

Map<String, String> RingOptionMap() :
{
    final Map<String, String> entries = new LinkedHashMap<String, String>();
}
{
    <LBRACE> [ RingOptionEntry(entries) ( <COMMA> RingOptionEntry(entries) )* ] <RBRACE>
    { return entries; }
}

void RingOptionEntry(Map<String, String> entries) :
{
    final String key;
    final String value;
}
{
    key = RingOptionText() <COLON> value = RingOptionText()
    { entries.put(key, value); }
}

String RingOptionText() :
{
    final SqlLiteral number;
}
{
    <QUOTED_STRING> { return SqlParserUtil.parseString(token.image); }
|   number = NumericLiteral() { return number.toValue(); }
|   ( <TRUE> | <FALSE> ) { return unquotedIdentifier(); }
}

Definition RingDrop() :
{
    final boolean ifExists;
    final String keyspace;
    final TableName table;
    final TableName index;
}
{
    ( <KEYSPACE> | <SCHEMA> ) ifExists = RingIfExists() keyspace = Identifier()
    { return new Definition.DropKeyspace(keyspace, ifExists); }
|
    ( <TABLE> | <COLUMN> <FAMILY> ) ifExists = RingIfExists() table = RingTableName()
    { return new Definition.DropTable(table, ifExists); }
|
    <INDEX> ifExists = RingIfExists() index = RingTableName()
    { return new Definition.DropIndex(index, ifExists); }
}

Definition RingAddColumns(TableName table) :
{
    final boolean ifNotExists;
    final List<Definition.ColumnSyntax> columns = new ArrayList<Definition.ColumnSyntax>();
}
{
    <ADD> [ <COLUMN> ] ifNotExists = RingIfNotExists()
    (
        <LPAREN> RingColumn(columns) ( <COMMA> RingColumn(columns) )* <RPAREN>
    |   RingColumn(columns) ( <COMMA> RingColumn(columns) )*
    )
    { return new Definition.AddColumns(table, columns, ifNotExists); }
}

Definition RingDropColumns(TableName table) :
{
    final boolean ifExists;
    final List<String> columns = new ArrayList<String>();
}
{
    <DROP> [ <COLUMN> ] ifExists = RingIfExists()
    ( RingNames(columns) | RingName(columns) )
    { return new Definition.DropColumns(table, columns, ifExists); }
}
