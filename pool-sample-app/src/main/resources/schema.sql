create cached table if not exists notices (
    call_id varchar(100) primary key,
    text longvarchar not null
);
