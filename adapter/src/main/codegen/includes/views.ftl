<#-- The statements that save a query: as a view, or as the rows of a new table. -->

SqlStatement RingSavedView() :
{
    boolean orReplace = false;
    final TableName view;
    final List<String> columns = new ArrayList<String>();
    final Token before;
    final SqlNode query;
}
{
    <CREATE> [ <OR> <REPLACE> { orReplace = true; } ] <VIEW> view = RingTableName()
    [ RingNames(columns) ]
    before = <AS> query = RingQuery()
    { return new SavedQuery.AsView(view, columns, new RuleSyntax(query, wordsAfter(before)), orReplace); }
}

void RingTableFromQueryStart() :
{
}
{
    <CREATE> <TABLE> RingIfNotExists() RingTableName()
    ( <AS> | <PRIMARY> | RingNames(null) ( <AS> | <PRIMARY> ) )
}

SqlStatement RingTableFromQuery() :
{
    final boolean ifNotExists;
    final TableName table;
    final List<String> columns = new ArrayList<String>();
    Definition.PrimaryKey key = null;
    final SqlNode query;
    final boolean withData;
}
{
    <CREATE> <TABLE> ifNotExists = RingIfNotExists() table = RingTableName()
    [ RingNames(columns) ] [ key = RingPrimaryKey() ]
    <AS> query = RingQuery()
    withData = RingWithData()
    { return new SavedQuery.AsTable(table, columns, key, query, withData, ifNotExists); }
}

boolean RingWithData() :
{
    boolean withData = true;
}
{
    [ <WITH> [ <NO> { withData = false; } ] <DATA> ]
    { return withData; }
}
