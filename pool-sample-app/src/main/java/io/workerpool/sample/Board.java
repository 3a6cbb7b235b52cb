package io.workerpool.sample;

import java.util.List;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

/** The notices that have been posted. */
@Repository
class Board {

    record Entry(String callId, String text) {}

    private final JdbcTemplate jdbc;

    Board(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** The call's id is the primary key, so a call that runs again posts nothing, and gets false. */
    boolean postOnce(String callId, String text) {
        try {
            jdbc.update("insert into notices (call_id, text) values (?, ?)", callId, text);
            return true;
        } catch (DuplicateKeyException postedBefore) {
            return false;
        }
    }

    List<Entry> latest() {
        return jdbc.query(
                "select call_id, text from notices order by call_id desc limit 10",
                (row, number) -> new Entry(row.getString("call_id"), row.getString("text")));
    }
}
