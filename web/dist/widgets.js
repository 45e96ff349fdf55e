import "./widgets/main-BCl65iZC.js";
