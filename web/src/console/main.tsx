import "@mantine/core/styles.layer.css";
import "@mantine/charts/styles.layer.css";
import "@mantine/notifications/styles.layer.css";
import { mountPage } from "../shared/mount";
import { Console } from "./Console";
import { client } from "./kit/api";

mountPage(<Console />, client);
