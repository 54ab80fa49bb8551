package org.offscope.app.cli.summary;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.offscope.app.Fixtures;
import org.offscope.app.cli.Outcome;
import tools.jackson.databind.JsonNode;

/** The tables here are model-written, after the tools' published schemas. The expected figures are worked out from their rows. */
class ProfilesTest {
    private static final String KERNEL = "__omp_offloading_1_2_saxpy_l12";
    private static final String TRACE =
            "Kind,Agent_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Workgroup_Size_X,Grid_Size_X\n";

    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private Path launches(String name, long... nanos) throws IOException {
        return file(
                name,
                TRACE
                        + IntStream.range(0, nanos.length)
                                .mapToObj(i -> "KERNEL_DISPATCH,2,%s,%d,%d,64,640\n"
                                        .formatted(KERNEL, i * 1000L, i * 1000L + nanos[i]))
                                .collect(Collectors.joining()));
    }

    private Path database(String script) throws SQLException {
        Path file = folder.resolve("a b?.db");
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
                Statement statement = database.createStatement()) {
            statement.executeUpdate(script);
        }
        return file;
    }

    private static JsonNode summary(Object... files) {
        return Outcome.of(Stream.concat(Stream.of("summary", "--json"), Stream.of(files))
                        .toArray())
                .json();
    }

    private static void assertOneLaunchAndCopy(JsonNode summary) {
        assertThat(summary.get("kernels").toString()).isEqualTo("""
[{"name":"%s","launches":1,"blocks":{"min":10,"max":10},"threads":{"min":64,"max":64},"nanos":300,"minNanos":300,"maxNanos":300}]""".formatted(KERNEL));
        assertThat(summary.get("bytesToDevice").asLong()).isEqualTo(4000);
        assertThat(summary.get("time").toString()).startsWith("""
{"nanos":600,"kernelsNanos":300,"copiesNanos":200,"restNanos":100,""").contains("\"bytesPerSecond\":20000000000");
    }

    @Test
    void nsysExport() throws Exception {
        Path file = database("""
CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT); INSERT INTO StringIds VALUES (7, '%s');
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, demangledName, gridX, gridY, gridZ, blockX, blockY, blockZ);
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (400, 700, 0, 7, 5, 2, 1, 64, 1, 1);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, deviceId, bytes, copyKind);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (100, 300, 0, 4000, 1), (900, 950, 0, 8, 9);""".formatted(KERNEL));
        byte[] before = Files.readAllBytes(file);

        assertOneLaunchAndCopy(summary(file));
        assertThat(file).hasBinaryContent(before);
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @Test
    void rocprofv3sDatabase() throws Exception {
        assertOneLaunchAndCopy(summary(database("""
CREATE TABLE rocpd_string (id, guid, string); INSERT INTO rocpd_string VALUES (3, 'g', 'MEMORY_COPY_HOST_TO_DEVICE');
CREATE TABLE rocpd_info_kernel_symbol (id, guid, display_name); INSERT INTO rocpd_info_kernel_symbol VALUES (1, 'g', '%s');
CREATE TABLE rocpd_kernel_dispatch_g (guid, kernel_id, agent_id, start, end, grid_size_x, grid_size_y, grid_size_z,
  workgroup_size_x, workgroup_size_y, workgroup_size_z);
CREATE VIEW rocpd_kernel_dispatch AS SELECT * FROM rocpd_kernel_dispatch_g;
INSERT INTO rocpd_kernel_dispatch_g VALUES ('g', 1, 2, 400, 700, 640, 1, 1, 64, 1, 1);
CREATE TABLE rocpd_memory_copy (guid, name_id, start, end, size, src_agent_id, dst_agent_id);
INSERT INTO rocpd_memory_copy VALUES ('g', 3, 100, 300, 4000, 0, 2);""".formatted(KERNEL))));
    }

    @Test
    void rocprofv3sJson() throws IOException {
        assertOneLaunchAndCopy(summary(file("results.json", """
{"rocprofiler-sdk-tool": [{"agents": [{"id": {"handle": 9}, "node_id": 2}], "kernel_symbols": [{"kernel_id": 1, "kernel_name": "%s.kd"}],
"buffer_records": {"kernel_dispatch": [{"start_timestamp": 400, "end_timestamp": 700, "dispatch_info": {"kernel_id": 1,
"agent_id": {"handle": 9}, "workgroup_size": {"x": 64, "y": 1, "z": 1}, "grid_size": {"x": 640, "y": 1, "z": 1}}}],
"memory_copy": [{"operation": 2, "start_timestamp": 100, "end_timestamp": 300, "bytes": 4000, "dst_agent_id": {"handle": 9}}]}}]}""".formatted(KERNEL))));
    }

    @Test
    void aSpreadsheetsCopyWithATitleSemicolonsAndDecimalCommas() throws IOException {
        assertOneLaunchAndCopy(summary(file("sheet.csv", """
My run;;;;;
Name;Start (us);Duration (us);GrdX;BlkX;Bytes (MB)
%s;0,4;0,3;10;64;
;;;;;
[CUDA memcpy HtoD];0,1;0,2;;;0,004
;;;;;
""".formatted(KERNEL))));
    }

    @Test
    void timestampsThatASpreadsheetRoundedGiveNoTime() throws IOException {
        JsonNode summary = summary(file("sheet.csv", TRACE + "KERNEL_DISPATCH,2,k,8.12044E+14,8.12045E+14,64,640\n"));

        assertThat(summary.get("kernels").get(0).has("nanos")).isFalse();
        assertThat(summary.get("notices").toString()).contains("spreadsheet");
    }

    @Test
    void theFilesOfOneRunAreOneProcessAndCountOnce() throws IOException {
        JsonNode summary = summary(
                file("7_hip_api_stats.csv", "Name,Calls,TotalDurationNs\nhipMemcpy,9,900\n"),
                file("7_kernel_stats.csv", "Name,Calls,TotalDurationNs\n" + KERNEL + ",2,300\n"),
                launches("7_kernel_trace.csv", 100, 200));

        assertThat(summary.get("launches").asLong()).isEqualTo(2);
        assertThat(summary.get("time").get("kernelsNanos").asLong()).isEqualTo(300);
        assertThat(summary.get("time").get("ranks")).isEmpty();
    }

    @Test
    void nvprofsTableAfterMuchOutputAndBehindRankLabels() throws IOException {
        String table = """
==12== Profiling result:
            Type  Time(%)      Time     Calls       Avg       Min       Max  Name
 GPU activities:   75.00%  1.5000ms         3  500.00us  400.00us  600.00us  nvkernel_main_F1L9_2
                   25.00%  500.00us         1  500.00us  500.00us  500.00us  [CUDA memcpy HtoD]
      API calls:   99.00%  2.00000s         1  2.00000s  2.00000s  2.00000s  cuInit
""";
        Path log = file(
                "job.log",
                "step\n".repeat(5000)
                        + table.replaceAll("(?m)^", "0: ")
                        + table.replace("1.5000ms", "5.5000ms").replaceAll("(?m)^", "1: "));

        assertThat(Outcome.of("summary", log).out())
                .startsWith("Kernels took 7.00 ms of 8.00 ms (87.5%).")
                .contains("rank 1, with 1.50", "main:9");
    }

    @Test
    void aRowJoinsItsKernelInTheBinary() throws IOException {
        assertThat(Outcome.of(
                                "summary",
                                launches("t.csv", 100, 300),
                                Fixtures.path("images/llvm19-gfx90a-modes-dwarf.exe"))
                        .out())
                .containsPattern(
                        "Mode +Registers +Spills\n +saxpy:12 +2 +400 ns +30.8% +100 ns +200 ns +300 ns +spmd +\\d+ +0");
    }

    @Test
    void onlyASlowdownBeyondTheSpreadFailsADiff() throws IOException {
        Path base = launches("a.csv", 80, 120);
        Outcome noise = Outcome.of("diff", "--fail-on-regression", 5, base, launches("b.csv", 90, 130));
        Path slow = launches("c.csv", 150, 150);

        assertThat(noise.status()).isZero();
        assertThat(noise.out()).contains("+10.0%, within the spread");
        assertThat(Outcome.of("diff", "--fail-on-regression", 5, base, slow).status())
                .isEqualTo(1);
        assertThat(Outcome.of("diff", "--fail-on-regression", 60, base, slow).status())
                .isZero();
        assertThat(Outcome.of("diff", "--fail-on-regression", 5, slow, base).status())
                .isZero();
        assertThat(Outcome.of("diff", base, slow).status()).isZero();
    }

    @Test
    void whatCannotBeReadSaysWhatToDo() throws Exception {
        assertThat(Outcome.of("summary", file("r.nsys-rep", "NVIDIA Tegra Profiler Report"))
                        .err())
                .contains("nsys export --type sqlite");
        assertThat(Outcome.of("summary", database("""
CREATE TABLE StringIds (id, value);
CREATE VIEW CUPTI_ACTIVITY_KIND_MEMCPY AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)
SELECT i AS start, i AS end, i AS deviceId, i AS bytes, i AS copyKind FROM n WHERE i = 2;""")).err()).contains("is damaged, or not as");
    }

    @Test
    void aReportQuotesSourceAndKeepsItText() throws IOException {
        file("mix.c", "int a;\n<script>alert(1)</script>\n");
        file("secret", "hidden\n");
        Path log = file(
                "job.log",
                "FATAL ERROR: variable in data clause is partially present on the device: name=<img>\n file:mix.c f line:2\n");
        Path other = file(
                "other.log", "Accelerator Fatal Error: call to cuMemAlloc returned error 2\n File: secret\n Line: 1\n");
        Path page = folder.resolve("report.html");

        assertThat(Outcome.of("report", "-o", page, log, other, launches("t.csv", 100))
                        .status())
                .isZero();
        assertThat(page)
                .content()
                .contains("&gt;    2  &lt;script&gt;", "&lt;img&gt;", "job.log, line 1", "secret:1", "class=\"bar\"")
                .doesNotContain("<script", "<img", "hidden");
        assertThat(Outcome.of("report", "--no-source", "-o", "-", log).out())
                .contains("mix.c:2")
                .doesNotContain("alert");
        assertThat(Outcome.of("report", "-o", log, log).err()).contains("one of the inputs");
    }
}
